#pragma once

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
  Extent append(std::string_view bytes);
  /// Reads an extent that append() gave, or several that adjoin.
  [[nodiscard]] std::string read(Extent extent) const;
  void clear();

 private:
  File file_;
  std::uint64_t in_file_ = 0;
  std::string newest_;
};

}  // namespace supersched
