#include "supersched/cp/solver.hpp"

#include "supersched/bounds/edge_lengthening.hpp"
#include "supersched/cp/cycles/applicability.hpp"
#include "supersched/cp/cycles/depth_first.hpp"
#include "supersched/cp/first_schedules.hpp"
#include "supersched/cp/windows/rules.hpp"
#include "supersched/cp/windows/window_search.hpp"

namespace supersched {

Solution solve(const Problem& problem, const SolveOptions& options, Solution known,
               Stopwatch since) {
  Budget budget(options.limits, since);
  settle_quickly(problem, known, budget);
  if (known.proved()) return known;

  Incumbent incumbent(problem, options, std::move(known));
  Refined refined(with_lengthened_edges(problem), budget);
  settle_refined(refined, incumbent, budget);
  if (incumbent.done() || budget.exhausted() || problem.is_tree()) return incumbent.solution();

  if (cycles::takes_block(problem) && cycles::pins_are_past(problem)) {
    const cycles::RankedProblem ranked(refined.problem, refined.heads, refined.tails);
    Schedule schedule = cycles::pinned_cycles(problem);
    const cycles::Frontier root(ranked, schedule, problem.from);
    cycles::DepthFirst(ranked, options.memory_bytes).improve(root, schedule, incumbent, budget);
  } else {
    windows::Context context{refined.problem, budget};
    windows::Rules rules;
    windows::Model model(context, refined.heads, incumbent.cost_limit());
    rules.post_latencies_and_cost(model, refined.tails);
    rules.post_resources(model);
    windows::search_windows(model, incumbent);
  }
  return incumbent.solution();
}

}  // namespace supersched
