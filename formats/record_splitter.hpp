#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "formats/dot/dot_tokens.hpp"
#include "formats/input_file.hpp"
#include "formats/input_limits.hpp"
#include "formats/json_extent.hpp"
#include "formats/record_reader.hpp"

namespace supersched {

/// Cuts one file into records, holding little more than one in memory.
class RecordSplitter {
 public:
  /// `path` must outlive the records.
  RecordSplitter(const std::string& path, TopArray arrays)
      : path_(&path), arrays_(arrays), dot_(has_dot_extension(path)) {
    try {
      file_.emplace(path);
    } catch (const std::runtime_error& error) {
      fault_ = error.what();
      complete_ = true;
    }
  }

  /// Gives nothing at the end, or if it is not to `wait` and would have to.
  std::optional<Record> next(bool wait) {
    while (!ended_) {
      if (std::optional<Record> found = cut()) return found;
      if (complete_) return finish();
      if (!wait && !file_->ready()) break;
      refill();
    }
    return {};
  }

  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] int descriptor() const { return file_ ? file_->descriptor() : -1; }

  /// Counts the stored file's bytes that are used up, which is an estimate if it is compressed.
  [[nodiscard]] double bytes_used() const {
    if (bytes_buffered_ == 0) return 0;
    const double unused =
        static_cast<double>(pending_.size()) / static_cast<double>(bytes_buffered_);
    return static_cast<double>(file_->bytes_read()) * (1 - unused);
  }

 private:
  static constexpr std::size_t kReadBytes = std::size_t{64} << 10;
  static constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

  static bool is_utf16(std::string_view start) {
    return start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
  }

  std::optional<Record> cut() {
    if (!skip_to_record()) return {};
    if (const auto length = layout_.line_by_line ? json_line_extent(pending_) : std::nullopt;
        length && *length <= limits::kRecordBytes) {
      const Record found = record(Format::kJson, pending_.substr(0, *length));
      pending_.remove_prefix(*length);
      return found;
    }
    dot_ = dot_ || starts_with_dot_graph(pending_);
    const std::optional<std::size_t> length =
        dot_ ? dot_extent(pending_, complete_) : json_extent(pending_, complete_, layout_);
    if (length.value_or(pending_.size()) > limits::kRecordBytes) {
      const Record found = fault(limits::record_too_long());
      skipping_ = !length;
      consume(length.value_or(0));
      return found;
    }
    if (length.value_or(0) == 0) return {};
    const Record found = record(dot_ ? Format::kDot : Format::kJson, pending_.substr(0, *length));
    consume(*length);
    layout_ = {.line_by_line = !dot_ && !in_array_ && line_ == found.line};
    return found;
  }

  std::optional<Record> finish() {
    ended_ = true;
    if (!fault_.empty()) return fault(fault_);
    if (in_array_) return fault("broken JSON: the file ends before its array is closed");
    return {};
  }

  /// Returns false if the text in hand ends before the next record.
  bool skip_to_record() {
    if (skipping_ && !skip_rest_of_record()) return false;
    for (; !pending_.empty(); pending_.remove_prefix(1)) {
      const char c = pending_[0];
      if (c == '\n') {
        ++line_;
        layout_.indent = 0;
      } else if (c == ' ' || c == '\t') {
        ++layout_.indent;
      } else if (c == (in_array_ ? ']' : '[') && arrays_ == TopArray::kListOfRecords) {
        in_array_ = !in_array_;
        layout_.line_by_line = false;
      } else if (c == kByteOrderMark[0] && pending_.size() < kByteOrderMark.size() && !complete_) {
        return false;
      } else if (pending_.starts_with(kByteOrderMark)) {
        pending_.remove_prefix(kByteOrderMark.size() - 1);
      } else if (c != '\r' && c != ',' && c != ';') {
        return true;
      }
    }
    return false;
  }

  bool skip_rest_of_record() {
    const std::size_t end = pending_.find("\n{");
    skipping_ = end == std::string_view::npos;
    consume(skipping_ ? pending_.size() - (pending_.ends_with('\n') ? 1 : 0) : end);
    return !skipping_;
  }

  /// A long record is scanned from its start after each refill, so the text in hand doubles.
  void refill() {
    constexpr std::chrono::milliseconds kPatience{10};
    std::size_t size = pending_.size();
    if (size > 0) std::memmove(buffer_.data(), pending_.data(), size);
    const std::size_t wanted = size < kReadBytes ? 0 : std::min(2 * size, limits::kRecordBytes);
    buffer_.resize(std::max({buffer_.size(), wanted + kReadBytes, size + kReadBytes}));
    try {
      do {
        const std::size_t count = file_->read(std::span(buffer_).subspan(size, kReadBytes));
        if (bytes_buffered_ == 0 && is_utf16({buffer_.data(), count})) {
          throw std::runtime_error("the file is UTF-16; save it as UTF-8");
        }
        size += count;
        bytes_buffered_ += count;
        complete_ = count == 0;
      } while (!complete_ && size < wanted && file_->ready(kPatience));
    } catch (const std::runtime_error& error) {
      fault_ = error.what();
      complete_ = true;
      size = 0;  // It is part of a record, and this fault stands for it.
    }
    pending_ = {buffer_.data(), size};
  }

  void consume(std::size_t count) {
    line_ += std::ranges::count(pending_.substr(0, count), '\n');
    pending_.remove_prefix(count);
  }

  Record record(Format format, std::string_view text) {
    return {format, text, *path_, line_, position_++};
  }

  Record fault(std::string message) {
    message_ = std::move(message);
    return record(Format::kUnreadable, message_);
  }

  const std::string* path_;
  TopArray arrays_;
  bool dot_;  // The file's name or its first word says that it is DOT.
  std::optional<InputFile> file_;
  std::string buffer_;
  std::string_view pending_;  // This part of buffer_ is not yet cut into records.
  std::uint64_t bytes_buffered_ = 0;
  std::string fault_;  // It says why the file could not be read to its end.
  std::string message_;
  JsonLayout layout_;
  std::int64_t line_ = 1;
  std::int64_t position_ = 0;
  bool in_array_ = false;
  bool skipping_ = false;  // The rest of a record that is too long is being skipped.
  bool complete_ = false;  // pending_ reaches the end of the file.
  bool ended_ = false;
};

}  // namespace supersched
