// Streams the records of files, folders and standard input ("-"), plain, gzip or zstd.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/record.hpp"

namespace supersched {

/// What a JSON array that stands at the top of a file is.
enum class TopArray : std::uint8_t { kListOfRecords, kRecord };

class RecordSplitter;

class RecordReader {
 public:
  /// Throws InputError if a path does not exist, or a folder has no input files.
  explicit RecordReader(std::span<const std::string> paths,
                        TopArray arrays = TopArray::kListOfRecords);
  ~RecordReader();

  /// Gives nothing at the end, or if it is not to `wait` for a pipe and would have to. The text
  /// lasts until the next call, and the file name as long as the reader. A fault in a file comes as
  /// a record, and the records after it are still read.
  std::optional<Record> next(bool wait = true);

  [[nodiscard]] bool ended() const { return current_ == files_.size(); }
  /// Gives the pipe that next() would have to wait for.
  [[nodiscard]] int descriptor() const;
  /// Gives the share of the input's bytes read so far; nothing if there is a pipe among the files.
  [[nodiscard]] std::optional<double> share_read() const;

 private:
  std::vector<std::string> files_;
  std::vector<std::uint64_t> bytes_before_;  // It is empty if there is a pipe.
  TopArray arrays_;
  std::size_t current_ = 0;
  std::unique_ptr<RecordSplitter> splitter_;
};

/// Stops at the first InputError from `visit`, and puts the record's place before its message.
void for_each_record(std::span<const std::string> paths,
                     const std::function<void(const Record&)>& visit,
                     TopArray arrays = TopArray::kListOfRecords);

/// Does the same for a file that must hold exactly one record.
void read_only_record(const std::string& path, const std::function<void(const Record&)>& visit);

}  // namespace supersched
