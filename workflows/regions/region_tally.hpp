// How fast and how large one function is, cut into one kind of region.
#pragma once

#include "compiler/regions/regions.hpp"
#include "heuristics/heuristic.hpp"

namespace supersched {

/// Sums over the regions of one kind.
struct RegionTally {
  // Over a whole run, by the profile.
  double useful_instructions = 0;  ///< The program's own, on the paths taken.
  double heuristic_cycles = 0;
  double best_cycles = 0;
  double least_cycles = 0;  ///< Proved.

  // In the code.
  std::int64_t size_before = 0;
  std::int64_t size_after = 0;  ///< With duplicated tails and the copies kept.
  std::int64_t copies_made = 0;
  std::int64_t copies_kept = 0;  ///< Under the heuristic's schedules.
  std::int64_t regions = 0;
  std::int64_t executed = 0;
  std::int64_t proved = 0;  ///< Of the executed ones; the others are not solved.

  RegionTally& operator+=(const RegionTally& other);
};

/// `limits` are for each region.
RegionTally tally_regions(const Function& function, const RegionKind& kind, const Machine& machine,
                          const Heuristic& heuristic, const Limits& limits);

}  // namespace supersched
