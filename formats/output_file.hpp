#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "formats/file.hpp"

namespace supersched {

inline constexpr std::string_view kStandardOutput = "-";

/// Gives the absolute path of the file that writing to `path` reaches, which need not exist yet.
std::filesystem::path link_target(const std::string& path);

/// Whether the path is a pipe, a device or this process's standard output. Those are written to,
/// and never replaced.
bool is_stream(const std::string& path);

/// A file that appears whole or not at all. It has no name until commit(), so an error or a signal
/// before then leaves the folder as it was. A failure throws std::system_error.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);

  void write(std::string_view bytes);
  void write_line(std::string_view text) {
    write(text);
    write("\n");
  }
  /// Takes the place and the permissions of the file at the path, if there is one.
  void commit();

 private:
  void save_as(const std::string& name) const;

  File file_;
  std::filesystem::path target_;  // It is empty for a stream.
  std::string buffer_;
};

}  // namespace supersched
