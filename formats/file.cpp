#include "formats/file.hpp"

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

namespace supersched {

std::optional<FileIdentity> identity_of(const std::string& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) return {};
  return FileIdentity(status.st_dev, status.st_ino);
}

std::optional<FileIdentity> identity_of(int descriptor) {
  struct stat status {};
  if (::fstat(descriptor, &status) != 0) return {};
  return FileIdentity(status.st_dev, status.st_ino);
}

File::File(std::string path, int flags) : path_(std::move(path)) {
  descriptor_ = ::open(path_.c_str(), flags | O_CLOEXEC, DEFFILEMODE);
  check(descriptor_, "open");
}

File::File(int descriptor, std::string name) : descriptor_(descriptor), path_(std::move(name)) {
  check(descriptor_, "open");
}

File File::temporary(std::string name) {
  std::string path = std::filesystem::temp_directory_path() / "supersched.XXXXXX";
  const int descriptor = ::mkostemp(path.data(), O_CLOEXEC);
  File file(descriptor, path);
  ::unlink(path.c_str());
  file.path_ = std::move(name);
  return file;
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(path_, other.path_);
  return *this;
}

File::~File() {
  if (is_open()) ::close(descriptor_);
}

std::size_t File::read(std::span<char> into) const {
  const ssize_t count = TEMP_FAILURE_RETRY(::read(descriptor_, into.data(), into.size()));
  check(count, "read");
  return count;
}

void File::read_at(std::uint64_t offset, std::span<char> into) const {
  while (!into.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(
        ::pread(descriptor_, into.data(), into.size(), static_cast<off_t>(offset)));
    if (count == 0) errno = ENODATA;
    check(count - 1, "read");
    offset += count;
    into = into.subspan(count);
  }
}

void File::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor_, bytes.data(), bytes.size()));
    check(count, "write");
    bytes.remove_prefix(count);
  }
}

void File::sync() const { check(::fdatasync(descriptor_), "write"); }

std::int64_t File::size() const {
  struct stat status {};
  check(::fstat(descriptor_, &status), "read");
  return status.st_size;
}

bool File::locked_by_another() const {
  return ::lockf(descriptor_, F_TEST, 0) != 0 && errno == EACCES;
}

void File::check(std::int64_t result, std::string_view act) const {
  if (result >= 0) return;
  const std::error_code code(errno, std::generic_category());
  throw std::system_error(code, fmt::format("cannot {} {}", act, path_));
}

}  // namespace supersched
