#include "formats/spool.hpp"

#include <algorithm>

namespace supersched {

Extent Spool::append(std::string_view bytes) {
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

std::string Spool::read(Extent extent) const {
  const std::uint64_t split = std::clamp(in_file_, extent.offset, extent.end());
  std::string bytes(split - extent.offset, '\0');
  file_.read_at(extent.offset, bytes);
  if (split < extent.end()) bytes.append(newest_, split - in_file_, extent.end() - split);
  return bytes;
}

void Spool::clear() {
  file_ = File();
  in_file_ = 0;
  newest_.clear();
}

}  // namespace supersched
