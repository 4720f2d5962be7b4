#include "cp/solver.hpp"

#include "bounds/edge_lengthening.hpp"
#include "solver/stages.hpp"

namespace supersched {

Solution solve(const Problem& problem, const SolveOptions& options, Solution known,
               Stopwatch since) {
  Problem copy = problem;
  return solve_in_place(copy, options, std::move(known), since);
}

Solution solve_in_place(Problem& problem, const SolveOptions& options, Solution known,
                        Stopwatch since) {
  const Settings settings(options);
  Budget budget(options.limits, since);
  // On a pipeline the latencies say when an instruction issues, and not only how soon it may.
  if (settings.uses(Technique::kLengthening) && !problem.pipeline) lengthen_edges(problem);
  Incumbent incumbent(problem, std::move(known), options.log);
  const bool repeatable = options.limits.work != kNoWorkLimit;
  run_stages(problem, incumbent, settings, repeatable ? 1 : options.threads, budget);
  return std::move(incumbent).take();
}

}  // namespace supersched
