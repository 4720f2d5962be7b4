#include "cp/filters/path_capacity.hpp"

namespace supersched::cp {

bool PathCapacity::narrow(std::span<Window> windows, std::uint64_t& ticks) {
  const Tree& tree = assumed_.tree;
  const Index size = assumed_.instruction_count;
  ticks += static_cast<std::uint64_t>(size) * (4 + tree.path_count() / 2);
  for (const Segment& segment : tree.segments) {
    assumed_.nodes[segment.end].pinned = true;
    assumed_.nodes[segment.end].release = windows[segment.end].first;
  }
  table_.clear();
  for (Index i = 0; i < size; ++i) {
    if (windows[i].first != windows[i].last) continue;
    if (!table_.fits(i, windows[i].first)) return false;
    table_.reserve(i, windows[i].first);
  }
  for (Index i = 0; i < size; ++i) {
    auto& [first, last] = windows[i];
    if (first == last) continue;
    first = table_.first_fit(i, first);
    if (first > last) return false;
    last = table_.last_fit(i, last);
  }
  return true;
}

}  // namespace supersched::cp
