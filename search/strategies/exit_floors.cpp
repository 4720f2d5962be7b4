#include "search/strategies/exit_floors.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cp/excerpt.hpp"
#include "heuristics/justifier.hpp"
#include "search/strategies/portfolio.hpp"

namespace supersched {
namespace {

constexpr std::string_view kExitFloors = "exit floors";
/// How many exits' searches are kept in memory at once.
constexpr int kOpenSearches = 4;

}  // namespace

struct ExitFloors::Alone {
  Alone(Excerpt part, const Settings& settings, Budget& budget)
      : excerpt(std::move(part)),
        refined(excerpt.problem, settings, budget),
        incumbent(refined.problem, {}),
        portfolio(refined, incumbent, settings) {
    settle_by_list(refined.problem, refined.heads, refined.tails, incumbent, budget);
  }

  Excerpt excerpt;
  Refined refined;
  Incumbent incumbent;
  Portfolio portfolio;
};

ExitFloors::ExitFloors(const Refined& refined, Incumbent& incumbent, const Settings& settings)
    : Strategy(refined, incumbent, settings), exits_(refined.problem.exits.size()) {}

ExitFloors::~ExitFloors() = default;

std::string ExitFloors::summary() const {
  return fmt::format("{}: {} solved", kExitFloors,
                     std::ranges::count(exits_, true, &Progress::solved));
}

std::optional<Index> ExitFloors::most_promising() const {
  const Schedule best = incumbent().solution().schedule;
  const std::vector<Cycle> floors = incumbent().exit_floors();
  const bool has_room = std::ranges::count_if(exits_, [](const Progress& progress) {
                          return progress.alone != nullptr;
                        }) < kOpenSearches;
  std::optional<Index> chosen;
  double highest = 0;
  for (Index k = 0; k < count_of(exits_); ++k) {
    if (exits_[k].solved || !(has_room || exits_[k].alone)) continue;
    const auto [node, weight] = problem().exits[k];
    const Cycle above = best[node] - std::max(floors[k], refined().heads[node]);
    const double promise =
        static_cast<double>(weight) * above / static_cast<double>(exits_[k].ticks + 1);
    if (promise <= highest) continue;
    highest = promise;
    chosen = k;
  }
  return chosen;
}

void ExitFloors::work_on(Index exit, Slice slice) {
  Budget& budget = slice.budget();
  const std::uint64_t start = budget.ticks();
  auto& [alone, ticks, solved] = exits_[exit];
  if (!alone) {
    alone = std::make_unique<Alone>(
        ancestors_of(problem(), problem().exits[exit].node, refined().tails.to_exit(exit)),
        settings().share(kOpenSearches), budget);
  }
  const Cost before = alone->incumbent.solution().cost;
  alone->portfolio.run_round(slice);
  const Solution solution = alone->incumbent.solution();
  incumbent().raise_exit_floor(exit, static_cast<Cycle>(solution.lower_bound));

  Schedule wishes = incumbent().solution().schedule;
  solved = solution.proved() || solution.lower_bound >= wishes[problem().exits[exit].node];
  if (ticks == 0 || solution.cost < before) {
    for (Index k = 0; k < count_of(solution.schedule); ++k)
      wishes[alone->excerpt.nodes[k]] = solution.schedule[k];
    Justifier justifier(problem(), settings().seed);
    Schedule schedule = justifier.place_by(wishes, budget);
    justifier.justify(schedule, budget);
    incumbent().offer(schedule, kExitFloors);
  }
  if (solved) alone.reset();
  ticks += budget.ticks() - start;
}

bool ExitFloors::run(Slice slice) {
  while (!slice.over()) {
    const std::optional<Index> exit = most_promising();
    if (!exit) return false;
    work_on(*exit, slice);
  }
  return true;
}

}  // namespace supersched
