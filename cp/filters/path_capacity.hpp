// The machine's rules on each path, from the nodes whose cycle is decided.
//
// A segment that ends later than its first possible cycle only lifts nodes onto more paths. So what
// does not fit when every segment ends at once fits in no schedule, and with every window down to
// one cycle this is the constraint itself.
#pragma once

#include <span>

#include "cp/filters/filter.hpp"
#include "models/resource_table.hpp"

namespace supersched::cp {

class PathCapacity final : public Filter {
 public:
  explicit PathCapacity(const Problem& problem)
      : Filter("capacity on paths", first_nodes(problem.instruction_count)),
        assumed_(problem),
        table_(assumed_) {}

  /// Cuts from both ends of each window the cycles in which the node does not fit. False if no
  /// schedule keeps to the windows.
  bool narrow(std::span<Window> windows, std::uint64_t& ticks) override;

 private:
  Problem assumed_;  // It has each end pinned to its first cycle.
  ResourceTable table_;
};

}  // namespace supersched::cp
