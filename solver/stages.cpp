#include "solver/stages.hpp"

#include "search/cycles/applicability.hpp"
#include "search/cycles/plain_search.hpp"
#include "search/orders/search.hpp"
#include "search/strategies/portfolio.hpp"
#include "search/strategies/window_strategy.hpp"
#include "search/trees/tree_search.hpp"

namespace supersched {
namespace {

// On small blocks, a search with no preparation is usually over before the preparation would be.
constexpr Index kMostNodesForPlainSearch = 100;
constexpr std::uint64_t kPlainTicksPerNode = 1000;

}  // namespace

void run_stages(const Problem& problem, Incumbent& incumbent, const Settings& settings, int threads,
                Budget& budget) {
  const auto stopped = [&] { return incumbent.done() || budget.exhausted(); };
  settle_quickly(problem, incumbent, budget);
  if (stopped()) return;

  Refined refined(problem, settings);
  refined.raise_heads(settings, budget);
  incumbent.prove(problem.cost(refined.heads), "Langevin-Cerny");
  if (stopped()) return;

  const bool by_cycles = settings.uses(Technique::kCycleSearch) && cycles::takes_block(problem) &&
                         cycles::pins_are_past(problem);
  if (by_cycles && problem.size() <= kMostNodesForPlainSearch) {
    cycles::PlainSearch(refined, settings, budget)
        .improve(problem, incumbent, Slice(budget).first(kPlainTicksPerNode * problem.size()));
    if (stopped()) return;
  }

  refined.raise_tails(settings, budget);
  if (stopped()) return;
  settle_by_list(refined.problem, refined.heads, refined.tails, incumbent, budget);
  if (stopped()) return;

  if (by_cycles) {
    Portfolio(refined, incumbent, settings, threads).run(budget);
  } else if (problem.pipeline) {
    pipeline::Search(std::move(refined), settings).improve(problem, incumbent, budget);
  } else if (problem.is_tree()) {
    search_tree(refined, incumbent, budget);
  } else {
    WindowStrategy(refined, incumbent, settings).run(Slice(budget));
  }
}

}  // namespace supersched
