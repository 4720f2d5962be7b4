#include "formats/record_reader.hpp"

#include <filesystem>

#include "formats/record_splitter.hpp"
#include "models/input_error.hpp"

namespace supersched {

RecordReader::RecordReader(std::span<const std::string> paths, TopArray arrays)
    : files_(input_files(paths)), bytes_before_{0}, arrays_(arrays) {
  for (const std::string& file : files_) {
    std::error_code no_size;
    bytes_before_.push_back(bytes_before_.back() + std::filesystem::file_size(file, no_size));
    if (no_size || file == kStandardInput) {
      bytes_before_.clear();
      break;
    }
  }
}

RecordReader::~RecordReader() = default;

std::optional<Record> RecordReader::next(bool wait) {
  for (; !ended(); ++current_, splitter_.reset()) {
    if (!splitter_) splitter_ = std::make_unique<RecordSplitter>(files_[current_], arrays_);
    if (std::optional<Record> record = splitter_->next(wait)) return record;
    if (!splitter_->ended()) break;
  }
  return {};
}

int RecordReader::descriptor() const { return splitter_ ? splitter_->descriptor() : -1; }

std::optional<double> RecordReader::share_read() const {
  if (bytes_before_.empty()) return {};
  if (ended() || bytes_before_.back() == 0) return 1;
  const double in_file = splitter_ ? splitter_->bytes_used() : 0;
  return (static_cast<double>(bytes_before_[current_]) + in_file) /
         static_cast<double>(bytes_before_.back());
}

void for_each_record(std::span<const std::string> paths,
                     const std::function<void(const Record&)>& visit, TopArray arrays) {
  RecordReader reader(paths, arrays);
  while (const std::optional<Record> record = reader.next()) {
    try {
      visit(*record);
    } catch (const InputError& error) {
      throw InputError(record->place() + ": " + error.what());
    }
  }
}

void read_only_record(const std::string& path, const std::function<void(const Record&)>& visit) {
  bool seen = false;
  for_each_record({&path, 1}, [&](const Record& record) {
    if (seen) throw InputError("the file must hold one JSON object, but goes on after it");
    seen = true;
    visit(record);
  });
  if (!seen) throw InputError(path + ": the file is empty");
}

}  // namespace supersched
