// The machine's rules on each path, from the nodes whose cycle is decided.
//
// A segment that ends later than its first possible cycle only lifts nodes onto more paths. So what
// does not fit when every segment ends at once fits in no schedule, and with every window down to
// one cycle this is the constraint itself.
#pragma once

#include <span>

#include "bounds/hall_intervals.hpp"
#include "models/resource_table.hpp"

namespace supersched::trees {

class PathTable {
 public:
  explicit PathTable(const Problem& problem) : assumed_(problem), table_(assumed_) {}
  PathTable(const PathTable&) = delete;
  PathTable& operator=(const PathTable&) = delete;

  /// Cuts from both ends of each window the cycles in which the node does not fit. False if no
  /// schedule keeps to the windows.
  bool narrow(std::span<Window> windows, std::uint64_t& ticks);

 private:
  Problem assumed_;  // With each end pinned to its first cycle.
  ResourceTable table_;
};

}  // namespace supersched::trees
