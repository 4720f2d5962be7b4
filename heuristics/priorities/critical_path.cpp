// Russell, algorithm 3.2: the longest critical path to the sink, then the earliest start that the
// instructions scheduled so far allow, then source order.
#include "bounds/critical_path.hpp"

#include "heuristics/priorities/priorities.hpp"

namespace supersched {

Chooser critical_path_chooser(const Problem& problem) {
  return choose_greatest([tails = Tails(problem)](const ListState& state, Index node) {
    return std::pair(tails.to_last_exit()[node], -state.earliest(node));
  });
}

}  // namespace supersched
