#include "supersched/cp/solver.hpp"

#include "supersched/bounds/lower_bound.hpp"
#include "supersched/heuristics/dhasy_priority.hpp"
#include "supersched/heuristics/list_scheduler.hpp"

namespace supersched {

Solution solve(const Problem& problem, const SolveOptions& /*options*/, Solution known,
               Stopwatch /*since*/) {
  const auto priorities = dhasy_priorities(problem, earliest_cycles(problem), Tails(problem));
  if (auto first = list_schedule_by(problem, [&](Index i) { return priorities[i]; })) {
    if (const Cost cost = problem.cost(*first); cost < known.cost) {
      known.schedule = std::move(*first);
      known.cost = cost;
    }
  }
  known.lower_bound = std::max(known.lower_bound, lower_bound(problem));
  return known;
}

}  // namespace supersched
