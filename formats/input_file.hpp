// Finds the files that paths name, and reads their bytes.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/file.hpp"

namespace supersched {

inline constexpr std::string_view kStandardInput = "-";

/// Gives the path without a final ".gz" or ".zst".
std::string_view without_compression(std::string_view path);
bool has_dot_extension(std::string_view path);

/// Gives the JSON and DOT files at or below a folder, sorted by path. Hidden ones are left out.
std::vector<std::string> files_below(const std::string& folder);

/// Gives the paths, with each folder replaced by the files below it.
/// Throws InputError if a path does not exist, or a folder has no such file.
std::vector<std::string> input_files(std::span<const std::string> paths);

class Decompressor;

/// A file's bytes, decompressed if they are gzip or zstd. Faults throw std::runtime_error.
class InputFile {
 public:
  explicit InputFile(const std::string& path);
  ~InputFile();

  /// Reads what there is, up to the size of `into`, and gives the count. That is 0 at the end.
  std::size_t read(std::span<char> into);
  /// Whether read() has something to give without waiting longer than that.
  [[nodiscard]] bool ready(std::chrono::milliseconds patience = {});
  [[nodiscard]] int descriptor() const { return file_.descriptor(); }
  /// They are counted as they are stored, before decompression.
  [[nodiscard]] std::uint64_t bytes_read() const { return bytes_read_; }

 private:
  void read_start();
  std::size_t read_stored(std::span<char> into);
  std::size_t read_compressed(std::span<char> into);

  File file_;
  std::uint64_t bytes_read_ = 0;
  std::unique_ptr<Decompressor> decompressor_;
  bool kind_known_ = false;  // It is known whether the file is compressed.
  std::string stored_;
  std::string_view unread_;  // The part of stored_ that is still to be used.
};

}  // namespace supersched
