#include <random>

#include <doctest/doctest.h>

#include "bounds/lower_bound.hpp"
#include "cp/solver.hpp"
#include "heuristics/catalog.hpp"
#include "models/checker.hpp"
#include "search/trees/path_table.hpp"
#include "search/trees/shared_cycles.hpp"
#include "tests/support/random_trees.hpp"

namespace supersched::testing {

TEST_CASE("a treegion's optimum is that of brute force") {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    const Case c = random_tree(seed, {.fewest = 4, .most = 8, .pin_chance = 0.25});
    INFO(describe_tree(c));
    const Problem problem = make_problem(c.block, c.machine);
    const Solution solution = solve(problem, {.limits = {.seconds = kNoTimeLimit}});
    const std::optional<double> optimum = brute_force_tree_optimum(c.block, c.machine);
    REQUIRE(solution.status() == (optimum ? Status::kOptimal : Status::kInfeasible));
    if (!optimum) continue;
    const Verdict verdict =
        check(c.block, c.machine, std::span(solution.schedule).first(problem.instruction_count));
    REQUIRE(verdict.broken_rule == "");
    REQUIRE(verdict.cost == *optimum);
    REQUIRE(lower_bound(problem) <= solution.cost);
  }
}

TEST_CASE("every heuristic schedules treegions, and none beats the optimum") {
  for (unsigned seed = 0; seed < 400; ++seed) {
    const Case c = random_tree(seed, {.fewest = 6, .most = 18, .pin_chance = 0.4});
    INFO(describe_tree(c));
    const Problem problem = make_problem(c.block, c.machine);
    const Solution solution = solve(problem, {.limits = {kNoTimeLimit, 3000}});
    for (const Heuristic& heuristic : builtin_heuristics()) {
      INFO(heuristic.name);
      const Schedule cycles =
          run_heuristic(heuristic, problem, {{kNoTimeLimit, 100}}).value_or(Schedule{});
      REQUIRE((problem.has_pins || !cycles.empty()));
      if (cycles.empty()) continue;
      REQUIRE(check(c.block, c.machine, std::span(cycles).first(problem.instruction_count))
                  .broken_rule == "");
      REQUIRE(solution.lower_bound <= problem.cost(cycles));
      if (heuristic.name == "treegion") REQUIRE(solution.cost <= problem.cost(cycles));
    }
  }
}

TEST_CASE("the rules for paths lose no schedule, and accept none that the checker refuses") {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const Case c = random_tree(seed, {.fewest = 6, .most = 40});
    const Problem problem = make_problem(c.block, c.machine);
    if (!problem.is_tree()) continue;
    INFO(describe_tree(c));
    std::mt19937 engine(seed);
    Schedule cycles = list_schedule(ListState(problem), [&](const ListState& state) {
                        return state.ready()[engine() % state.ready().size()];
                      }).value_or(Schedule{});
    cycles.resize(problem.instruction_count);
    std::uint64_t ticks = 0;
    trees::PathTable table(problem);

    std::vector<Window> windows;
    const auto slack = [&] { return static_cast<Cycle>(engine() % 3 == 0 ? engine() % 4 : 0); };
    for (const Cycle t : cycles) windows.push_back({std::max(1, t - slack()), t + slack()});
    for (Index resource = 0; resource < problem.resource_count(); ++resource) {
      REQUIRE(trees::SharedCycles(problem, resource).fit(windows, ticks));
    }
    REQUIRE(table.narrow(windows, ticks));
    for (Index i = 0; i < problem.instruction_count; ++i) {
      REQUIRE((windows[i].first <= cycles[i] && cycles[i] <= windows[i].last));
    }

    Cycle& moved = cycles[engine() % cycles.size()];
    moved = std::max(1, moved + static_cast<Cycle>(engine() % 5) - 2);
    for (Index i = 0; i < problem.instruction_count; ++i) windows[i] = {cycles[i], cycles[i]};
    const Verdict verdict = check(c.block, c.machine, cycles);
    if (verdict.valid() || verdict.broken_rule.find("on the path") != std::string::npos) {
      REQUIRE(table.narrow(windows, ticks) == verdict.valid());
    }
  }
}

}  // namespace supersched::testing
