#include "workflows/batch/sorted_lines.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "formats/spool.hpp"
#include "models/input_error.hpp"

namespace supersched {
namespace {

/// The lines in one part of a file.
class LineCursor {
 public:
  LineCursor(const File& file, Extent extent) : file_(&file), unread_(extent) {}

  /// Gives the next line without its newline. It lasts until the next call.
  std::optional<std::string_view> next() {
    constexpr std::size_t kStep = std::size_t{32} << 10;
    constexpr std::size_t kLongestLine = std::size_t{256} << 20;
    std::size_t end = buffer_.find('\n', start_);
    while (end == std::string::npos && unread_.size > 0) {
      buffer_.erase(0, std::exchange(start_, 0));
      const std::size_t kept = buffer_.size();
      if (kept > kLongestLine) throw InputError("the line is too long for a result");
      const std::size_t count = std::min<std::uint64_t>(kStep, unread_.size);
      buffer_.resize(kept + count);
      file_->read_at(unread_.offset, std::span(buffer_).subspan(kept));
      unread_ = {unread_.offset + count, unread_.size - count};
      end = buffer_.find('\n', kept);
    }
    if (start_ == buffer_.size()) return {};
    const std::string_view line = std::string_view(buffer_).substr(start_, end - start_);
    start_ = std::min(start_ + line.size() + 1, buffer_.size());
    return line;
  }

  /// The next line starts here in the file.
  [[nodiscard]] std::uint64_t offset() const { return unread_.offset - (buffer_.size() - start_); }

 private:
  const File* file_;
  Extent unread_;
  std::string buffer_;
  std::size_t start_ = 0;
};

/// Ranks a line: a failure is lowest, then a try that is not settled, then a settled one.
int progress_of(const SavedLine& line) {
  if (line.failed) return 0;
  return line.stamp && line.stamp->tried ? 1 : 2;
}

/// Of two lines with one index, one is dropped, so both must be known to answer the same question.
void require_same_task(const SavedLine& a, const SavedLine& b) {
  const bool stamped = a.stamp && b.stamp;
  if (a.text == b.text || (stamped && (a.failed || b.failed || a.stamp->input == b.stamp->input)))
    return;
  throw InputError(
      fmt::format("{} and {} both have a result at index {}, {}", a.file, b.file, a.index,
                  stamped ? "for different blocks"
                          : "and only --output or --shard saves what a result is for"));
}

}  // namespace

/// Lines that follow one another in a file, with rising indices. It reads only when its turn comes.
class SortedLines::Stretch {
 public:
  Stretch(const File& file, Extent extent, std::int64_t first_index, std::size_t number)
      : cursor_(file, extent), line_{.index = first_index, .file = file.path()}, number_(number) {}

  const SavedLine& line() {
    if (line_.text.empty()) advance();
    return line_;
  }

  bool advance() {
    while (const std::optional<std::string_view> text = cursor_.next()) {
      if (std::optional<SavedLine> line = parse_saved_line(*text)) {
        line->file = line_.file;
        line_ = *line;
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] std::int64_t index() const { return line_.index; }

  static bool later(const std::unique_ptr<Stretch>& a, const std::unique_ptr<Stretch>& b) {
    return std::tuple(a->index(), a->number_) > std::tuple(b->index(), b->number_);
  }

 private:
  LineCursor cursor_;
  SavedLine line_;
  std::size_t number_;
};

SortedLines::SortedLines(std::span<const File> files,
                         const std::function<void(const SavedLine&)>& inspect) {
  for (const File& file : files) scan(file, inspect);
  tidy_ = tidy_ && heap_.size() <= 1;
  std::ranges::make_heap(heap_, Stretch::later);
}

SortedLines::~SortedLines() = default;

void SortedLines::scan(const File& file, const std::function<void(const SavedLine&)>& inspect) {
  LineCursor cursor(file, {0, static_cast<std::uint64_t>(file.size())});
  std::uint64_t start = 0;
  std::int64_t first = -1;
  std::int64_t last = -1;
  const auto close_stretch = [&](std::uint64_t end) {
    if (first < 0) return;
    heap_.push_back(
        std::make_unique<Stretch>(file, Extent{start, end - start}, first, heap_.size()));
  };
  std::int64_t number = 1;
  try {
    for (std::uint64_t offset = 0; const auto text = cursor.next(); ++number) {
      const std::optional<SavedLine> line = parse_saved_line(*text);
      tidy_ = tidy_ && line.has_value();
      torn_ += !line && text->starts_with('{') ? 1 : 0;
      if (line && inspect) inspect(*line);
      if (line && (first < 0 || line->index <= last)) {
        close_stretch(offset);
        start = offset;
        first = line->index;
      }
      if (line) last = line->index;
      offset = cursor.offset();
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}:{}: {}", file.path(), number, error.what()));
  }
  close_stretch(cursor.offset());
}

const SavedLine* SortedLines::next() {
  if (heap_.empty()) return nullptr;
  line_ = {.index = heap_.front()->index(), .failed = true};
  while (!heap_.empty() && heap_.front()->index() == line_.index) {
    std::ranges::pop_heap(heap_, Stretch::later);
    const SavedLine& candidate = heap_.back()->line();
    if (!line_.text.empty()) require_same_task(line_, candidate);
    if (progress_of(candidate) >= progress_of(line_)) {
      line_ = candidate;
      line_.text = text_.assign(candidate.text);
    }
    if (heap_.back()->advance()) {
      std::ranges::push_heap(heap_, Stretch::later);
    } else {
      heap_.pop_back();
    }
  }
  return &line_;
}

}  // namespace supersched
