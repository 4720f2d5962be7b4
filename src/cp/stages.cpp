#include "supersched/cp/stages.hpp"

#include "supersched/cp/cycles/applicability.hpp"
#include "supersched/cp/pipeline/search.hpp"
#include "supersched/cp/strategies/portfolio.hpp"
#include "supersched/cp/strategies/window_strategy.hpp"
#include "supersched/cp/trees/tree_search.hpp"

namespace supersched {
void refine_and_search(const Problem& problem, Incumbent& incumbent, const Settings& settings,
                       int threads, Budget& budget) {
  if (incumbent.done() || budget.exhausted()) return;
  const Refined refined(problem, settings, budget);
  settle_refined(refined, incumbent);
  if (incumbent.done() || budget.exhausted()) return;

  if (problem.pipeline) {
    pipeline::Search(refined, settings).improve(problem, incumbent, budget);
  } else if (problem.is_tree()) {
    search_tree(refined, incumbent, budget);
  } else if (settings.uses(Technique::kCycleSearch) && cycles::takes_block(problem) &&
             cycles::pins_are_past(problem)) {
    Portfolio(refined, incumbent, settings, threads).run(budget);
  } else {
    WindowStrategy(refined, incumbent, settings).run(Slice(budget));
  }
}

}  // namespace supersched
