#include "supersched/heuristics/heuristic.hpp"

namespace supersched {

std::optional<Schedule> run_heuristic(const Heuristic& heuristic, const Problem& problem,
                                      const HeuristicOptions& options) {
  if (heuristic.search) return heuristic.search(problem, options);
  const Chooser choose = heuristic.chooser(problem);
  return list_schedule(ListState(problem),
                       [&](const ListState& state) { return choose(state, state.ready()); });
}

}  // namespace supersched
