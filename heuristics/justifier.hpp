// Justification (Valls, Ballestín and Quintanilla, 2005): pushing every instruction as late as it
// can go and then as early again. Each pass packs the schedule around what is really scarce, which
// priorities from the graph alone cannot see, and no pass makes it worse.
#pragma once

#include <random>
#include <span>

#include "heuristics/placer.hpp"
#include "models/budget.hpp"
#include "models/technique.hpp"

namespace supersched {

inline constexpr Technique kJustification{"justification", {Rule::kPins}};

class Justifier {
 public:
  Justifier(const Problem& problem, std::uint64_t seed);

  /// A valid schedule that takes the nodes in the order of `wishes`, as far as the edges allow, and
  /// is then justified until that stops helping.
  Schedule justified(std::span<const Cycle> wishes, Budget& budget);

  /// Moves the nodes from cycle `from` on as late as the weighted exits allow.
  void push_late(Schedule& schedule, Cycle from, Budget& budget);

 private:
  Schedule place_by(std::span<const Cycle> wishes, Budget& budget);
  void sort_order(std::span<const Cycle> cycles);

  const Problem* problem_;
  std::mt19937_64 random_;
  Placer placer_;
  ResourceTable resources_;
  std::vector<char> stays_;  // When others move later.
  std::vector<Index> order_;
  std::vector<std::uint64_t> keys_;
};

}  // namespace supersched
