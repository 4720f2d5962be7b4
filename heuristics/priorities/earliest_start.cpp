// Russell, algorithm 3.1: the shortest critical path from the root, then the longest to the sink,
// then source order.
#include "bounds/critical_path.hpp"
#include "heuristics/priorities/priorities.hpp"

namespace supersched {

Chooser earliest_start_chooser(const Problem& problem) {
  return choose_greatest(
      [earliest = earliest_cycles(problem), tails = Tails(problem)](const ListState&, Index node) {
        return std::pair(-earliest[node], tails.to_last_exit()[node]);
      });
}

}  // namespace supersched
