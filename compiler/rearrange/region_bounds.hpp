// What holds a region's cycles up, however many registers there are.
#pragma once

#include <string>

#include "compiler/rearrange/arrangement.hpp"

namespace supersched::assembly {

/// For a loop, each is a lower bound on the cycles a trip. For straight code they only compare.
struct RegionBounds {
  explicit RegionBounds(const RegionModel& model);

  [[nodiscard]] double greatest() const { return std::max(work, chain_through_memory); }

  double work = 0;   ///< This is the load on the busiest unit.
  std::string unit;  ///< It may also be the issue slots, or the flags.
  double chain = 0;  ///< This is the longest path, or in a loop the slowest recurrence.
  double chain_through_memory = 0;  ///< This is the same with the order of accesses.
};

}  // namespace supersched::assembly
