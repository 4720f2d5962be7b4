// Deitrich and Hwu's heuristic, as in Russell's algorithm 3.5: the greatest weight of exits helped,
// then the most exits helped, then the longest critical path to the nearest exit, then source
// order. An instruction helps an exit that would be delayed without it.
//
// Russell does not say what can delay an exit. In his example 3.2, B helps no exit in cycle 2,
// though the one-issue machine has no cycle to spare, so we read his as counting only latencies.
// Ours also counts an exit that is short of a resource.
#include "heuristics/priorities/exit_outlook.hpp"
#include "heuristics/priorities/latency_outlook.hpp"
#include "heuristics/priorities/priorities.hpp"

namespace supersched {
namespace {

template <class Outlook>
Chooser hedge_by(const Problem& problem) {
  return [outlook = Outlook(problem)](const ListState& state,
                                      std::span<const Index> candidates) mutable {
    if (candidates.size() == 1) return candidates.front();
    outlook.move_to(state);
    return best_by(candidates, [&](Index node) {
      return std::pair(outlook.help(node), outlook.to_first_exit(node));
    });
  };
}

}  // namespace

Chooser speculative_hedge_chooser(const Problem& problem) { return hedge_by<ExitOutlook>(problem); }

Chooser russell_hedge_chooser(const Problem& problem) { return hedge_by<LatencyOutlook>(problem); }

}  // namespace supersched
