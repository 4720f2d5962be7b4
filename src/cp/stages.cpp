#include "supersched/cp/stages.hpp"

#include "supersched/cp/cycles/applicability.hpp"
#include "supersched/cp/strategies/portfolio.hpp"
#include "supersched/cp/trees/tree_search.hpp"
#include "supersched/cp/windows/rules.hpp"
#include "supersched/cp/windows/window_search.hpp"

namespace supersched {
namespace {

void search_on_windows(const Refined& refined, Incumbent& incumbent, Budget& budget) {
  windows::Context context{refined.problem, budget};
  windows::Rules rules;
  windows::Model model(context, refined.heads, incumbent.cost_limit());
  rules.post_latencies_and_cost(model, refined.tails);
  rules.post_resources(model);
  windows::search_windows(model, incumbent);
}

}  // namespace

void refine_and_search(const Problem& problem, Incumbent& incumbent, const Settings& settings,
                       int threads, Budget& budget) {
  if (incumbent.done() || budget.exhausted()) return;
  const Refined refined(problem, settings, budget);
  settle_refined(refined, incumbent);
  if (incumbent.done() || budget.exhausted() || problem.pipeline) return;

  if (problem.is_tree()) {
    search_tree(refined, incumbent, budget);
  } else if (settings.uses(Technique::kCycleSearch) && cycles::takes_block(problem) &&
             cycles::pins_are_past(problem)) {
    Portfolio(refined, incumbent, settings, threads).run(budget);
  } else {
    search_on_windows(refined, incumbent, budget);
  }
}

}  // namespace supersched
