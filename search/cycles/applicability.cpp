#include "search/cycles/applicability.hpp"

#include <algorithm>

#include "heuristics/list_state.hpp"

namespace supersched::cycles {

bool takes_block(const Problem& problem) {
  constexpr Index kMostNodes = 8192;
  constexpr std::size_t kMostTails = 1 << 21;
  constexpr Cycle kLongestOccupancy = 256;
  // Work is counted in capacity x cycles, in 32 bits.
  const bool countable =
      std::int64_t{std::ranges::max(problem.capacity)} * problem.horizon() < kNever;
  return countable && !problem.is_tree() && !problem.pipeline && problem.size() <= kMostNodes &&
         problem.size() * problem.exits.size() <= kMostTails &&
         std::ranges::max(problem.kinds, {}, &Kind::occupancy).occupancy <= kLongestOccupancy;
}

bool pins_are_past(const Problem& problem) {
  if (!problem.has_pins) return true;
  for (Index i = 0; i < problem.size(); ++i) {
    if (!problem.nodes[i].pinned) continue;
    if (problem.nodes[i].release > problem.from) return false;
    for (const Arc& arc : problem.graph.predecessors(i)) {
      if (!problem.nodes[arc.node].pinned) return false;
    }
  }
  return ListState(problem).running();
}

Schedule pinned_cycles(const Problem& problem) {
  Schedule cycles(problem.size(), kUnscheduled);
  for (Index i = 0; i < problem.size(); ++i) {
    if (problem.nodes[i].pinned) cycles[i] = problem.nodes[i].release;
  }
  return cycles;
}

}  // namespace supersched::cycles
