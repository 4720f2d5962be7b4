#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "formats/file.hpp"

namespace supersched {

/// Where some bytes lie.
struct Extent {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  [[nodiscard]] std::uint64_t end() const { return offset + size; }
};

/// Keeps bytes for later in bounded memory: all but the newest go to a nameless temporary file.
class Spool {
 public:
  Extent append(std::string_view bytes) {
    constexpr std::size_t kMostInMemory = std::size_t{2} << 20;
    if (newest_.size() >= kMostInMemory) {
      if (!file_.is_open()) file_ = File::temporary("a temporary file");
      file_.write(newest_);
      in_file_ += newest_.size();
      newest_.clear();
    }
    const Extent extent{in_file_ + newest_.size(), bytes.size()};
    newest_ += bytes;
    return extent;
  }

  /// Reads an extent that append() gave, or several that adjoin.
  [[nodiscard]] std::string read(Extent extent) const {
    const std::uint64_t split = std::clamp(in_file_, extent.offset, extent.end());
    std::string bytes(split - extent.offset, '\0');
    file_.read_at(extent.offset, bytes);
    if (split < extent.end()) bytes.append(newest_, split - in_file_, extent.end() - split);
    return bytes;
  }

  void clear() {
    file_ = File();
    in_file_ = 0;
    newest_.clear();
  }

 private:
  File file_;
  std::uint64_t in_file_ = 0;
  std::string newest_;
};

}  // namespace supersched
