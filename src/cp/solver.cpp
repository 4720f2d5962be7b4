#include "supersched/cp/solver.hpp"

#include "supersched/cp/first_schedules.hpp"
#include "supersched/cp/stages.hpp"

namespace supersched {

Solution solve(const Problem& problem, const SolveOptions& options, Solution known,
               Stopwatch since) {
  const Settings settings(options);
  Budget budget(options.limits, since);
  settle_quickly(problem, known, budget);
  if (known.proved() && !options.log) return known;

  Incumbent incumbent(problem, std::move(known), options.log);
  const bool repeatable = options.limits.work != kNoWorkLimit;
  refine_and_search(problem, incumbent, settings, repeatable ? 1 : options.threads, budget);
  return incumbent.solution();
}

}  // namespace supersched
