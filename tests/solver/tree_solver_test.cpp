#include <doctest/doctest.h>

#include "bounds/lower_bound.hpp"
#include "heuristics/catalog.hpp"
#include "models/checker.hpp"
#include "solver/solver.hpp"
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
      REQUIRE((problem.has(Rule::kPins) || !cycles.empty()));
      if (cycles.empty()) continue;
      REQUIRE(check(c.block, c.machine, std::span(cycles).first(problem.instruction_count))
                  .broken_rule == "");
      REQUIRE(solution.lower_bound <= problem.cost(cycles));
      if (heuristic.name == "treegion") REQUIRE(solution.cost <= problem.cost(cycles));
    }
  }
}

}  // namespace supersched::testing
