// Justification (Valls, Ballestín and Quintanilla, 2005): pushing every instruction as late as it
// can go and then as early again. Each pass packs the schedule around what is really scarce, which
// priorities from the graph alone cannot see, and no pass makes it worse. For superblocks.
#pragma once

#include <random>
#include <span>

#include "heuristics/placer.hpp"
#include "models/budget.hpp"

namespace supersched {

class Justifier {
 public:
  Justifier(const Problem& problem, std::uint64_t seed);

  /// A valid schedule that takes the nodes in the order of `wishes`, as far as the edges allow.
  /// Any pins are in the past.
  Schedule place_by(std::span<const Cycle> wishes, Budget& budget);

  /// Moves the nodes from cycle `from` on as late as the weighted exits allow.
  void push_late(Schedule& schedule, Cycle from, Budget& budget);
  void pull_early(Schedule& schedule, Budget& budget);
  /// Both, until they stop helping.
  void justify(Schedule& schedule, Budget& budget);

 private:
  void load(const Schedule& schedule, Budget& budget);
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
