#include "solver/strategies/single_exits.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "heuristics/justifier.hpp"
#include "models/subproblem.hpp"

namespace supersched {
namespace {

/// How many exits' searches are kept in memory at once.
constexpr int kOpenSearches = 4;

}  // namespace

std::string SingleExits::summary() const {
  return fmt::format("{}: {} solved", kSingleExits.name,
                     std::ranges::count(exits_, true, &Progress::solved));
}

std::optional<Index> SingleExits::most_promising() const {
  const Schedule best = incumbent_.solution().schedule;
  const std::vector<Cycle> bounds = incumbent_.exit_bounds();
  const bool has_room = std::ranges::count_if(exits_, [](const Progress& progress) {
                          return progress.alone != nullptr;
                        }) < kOpenSearches;
  std::optional<Index> chosen;
  double highest = 0;
  for (Index k = 0; k < count_of(exits_); ++k) {
    if (exits_[k].solved || !(has_room || exits_[k].alone)) continue;
    const auto [node, weight] = problem_.exits[k];
    const Cycle above = best[node] - std::max(bounds[k], bounded_.heads[node]);
    const double promise =
        static_cast<double>(weight) * above / static_cast<double>(exits_[k].ticks + 1);
    if (promise <= highest) continue;
    highest = promise;
    chosen = k;
  }
  return chosen;
}

void SingleExits::work_on(Index exit, Slice slice) {
  Budget& budget = slice.budget();
  const std::uint64_t start = budget.ticks();
  auto& [alone, nodes, ticks, solved] = exits_[exit];
  if (!alone) {
    budget.charge(problem_.size() + problem_.graph.edge_count());
    Subproblem part =
        ancestors_of(problem_, problem_.exits[exit].node, bounded_.tails.to_exit(exit));
    nodes = std::move(part.nodes);
    alone = std::make_unique<NestedSolver>(std::move(part.problem), Solution{},
                                           settings_.share(kOpenSearches), budget);
  }
  const Cost before = alone->incumbent.solution().cost;
  alone->run_round(slice);
  const Solution solution = alone->incumbent.solution();
  incumbent_.raise_exit(exit, static_cast<Cycle>(solution.lower_bound), kSingleExits.name);

  Schedule wishes = incumbent_.solution().schedule;
  solved = solution.proved() || solution.lower_bound >= wishes[problem_.exits[exit].node];
  if (ticks == 0 || solution.cost < before) {
    for (Index k = 0; k < count_of(solution.schedule); ++k) wishes[nodes[k]] = solution.schedule[k];
    incumbent_.offer(Justifier(problem_, settings_.seed).justified(wishes, budget),
                     engine_.technique.name);
  }
  if (solved) alone.reset();
  ticks += budget.ticks() - start;
}

bool SingleExits::run(Slice slice) {
  while (!slice.over()) {
    const std::optional<Index> exit = most_promising();
    if (!exit) return false;
    work_on(*exit, slice);
  }
  return true;
}

}  // namespace supersched
