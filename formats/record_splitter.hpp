#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "formats/input_file.hpp"
#include "formats/json_extent.hpp"
#include "formats/record_reader.hpp"

namespace supersched {

/// Cuts one file into records, holding little more than one in memory.
class RecordSplitter {
 public:
  /// `path` must outlive the records.
  RecordSplitter(const std::string& path, TopArray arrays);

  /// Gives nothing at the end, or if it is not to `wait` and would have to.
  std::optional<Record> next(bool wait);

  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] int descriptor() const { return file_ ? file_->descriptor() : -1; }
  /// Counts the stored file's bytes that are used up, which is an estimate if it is compressed.
  [[nodiscard]] double bytes_used() const;

 private:
  std::optional<Record> cut();
  std::optional<Record> finish();
  bool skip_to_record();
  bool skip_rest_of_record();
  void refill();
  void consume(std::size_t count);
  Record record(Format format, std::string_view text);
  Record fault(std::string message);

  const std::string* path_;
  TopArray arrays_;
  bool dot_;  // The file's name or its first word says that it is DOT.
  std::optional<InputFile> file_;
  std::string buffer_;
  std::string_view pending_;  // This part of buffer_ is not yet cut into records.
  std::uint64_t bytes_buffered_ = 0;
  std::string fault_;  // Why the file could not be read to its end.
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
