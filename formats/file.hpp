#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace supersched {

/// A device and an inode, which all the names and links of one file share.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

/// Both give nothing if there is no such file.
std::optional<FileIdentity> identity_of(const std::string& path);
std::optional<FileIdentity> identity_of(int descriptor);

/// An open file, with no buffer. A failure throws std::system_error, naming it.
class File {
 public:
  File() = default;
  /// Opens the path with the flags of open(2).
  File(std::string path, int flags);
  /// Takes over an open descriptor.
  File(int descriptor, std::string name);
  /// Gives a new file in the temporary folder, gone once it is closed. Messages call it `name`.
  static File temporary(std::string name);

  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;
  ~File();

  [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }
  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Reads what there is, up to the size of `into`, and gives the count. That is 0 at the end.
  [[nodiscard]] std::size_t read(std::span<char> into) const;
  /// Fills `into`. It leaves the file's position alone, so forked processes can share the file.
  void read_at(std::uint64_t offset, std::span<char> into) const;
  void write(std::string_view bytes) const;
  /// Waits until what was written is on the disk.
  void sync() const;
  /// Gives the size in bytes, which is 0 for a pipe or a device.
  [[nodiscard]] std::int64_t size() const;
  /// Whether another process holds a POSIX record lock on it.
  [[nodiscard]] bool locked_by_another() const;
  /// Throws errno, as a failure to `act` on this file, if `result` is negative.
  void check(std::int64_t result, std::string_view act) const;

 private:
  int descriptor_ = -1;
  std::string path_;
};

}  // namespace supersched
