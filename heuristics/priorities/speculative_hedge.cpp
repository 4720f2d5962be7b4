// Deitrich and Hwu's heuristic, as in Russell's algorithm 3.5: the greatest weight of exits helped,
// then the most exits helped, then the longest critical path to the nearest exit, then source
// order. An instruction helps an exit that would be delayed without it; we read that to cover
// both latencies and resources.
#include "heuristics/priorities/exit_outlook.hpp"
#include "heuristics/priorities/priorities.hpp"

namespace supersched {

Chooser speculative_hedge_chooser(const Problem& problem) {
  return [outlook = ExitOutlook(problem)](const ListState& state,
                                          std::span<const Index> candidates) mutable {
    if (candidates.size() == 1) return candidates.front();
    outlook.move_to(state);
    return best_by(candidates, [&](Index node) {
      return std::pair(outlook.help(node), outlook.to_first_exit(node));
    });
  };
}

}  // namespace supersched
