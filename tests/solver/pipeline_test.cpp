#include <doctest/doctest.h>

#include "cp/solver.hpp"
#include "heuristics/list_state.hpp"
#include "models/checker.hpp"
#include "models/pipeline_order.hpp"
#include "solver/completer.hpp"
#include "tests/support/random_pipelines.hpp"

namespace supersched::testing {
namespace {

void require_pipeline_optimum(const Case& c, const Problem& problem, const Solution& solution,
                              std::optional<double> optimum) {
  INFO(c.block.name);
  REQUIRE(solution.status() == (optimum ? Status::kOptimal : Status::kInfeasible));
  if (!optimum) return;
  const auto order = pipeline_order(problem, solution.schedule);
  REQUIRE(order);
  const Verdict verdict =
      check(c.block, c.machine, std::span(solution.schedule).first(order->size()), *order);
  REQUIRE(verdict.broken_rule == "");
  REQUIRE(verdict.cost == *optimum);
}

}  // namespace

TEST_CASE("solve agrees with brute force on pipelines") {
  for (unsigned seed = 0; seed < 2500; ++seed) {
    const Case c = random_pipeline(seed, {.fewest = 2, .most = 7});
    const Problem problem = make_problem(c.block, c.machine);
    require_pipeline_optimum(c, problem, solve(problem, {}),
                             brute_force_pipeline_optimum(c.block, c.machine));
  }
}

TEST_CASE("the Gecode model agrees with brute force on pipelines") {
  for (unsigned seed = 0; seed < 400; ++seed) {
    const Case c = random_pipeline(seed, {.fewest = 2, .most = 5});
    const Problem problem = make_problem(c.block, c.machine);
    require_pipeline_optimum(c, problem, solve(problem, {.without = {"cycle-search"}}),
                             brute_force_pipeline_optimum(c.block, c.machine));
  }
}

TEST_CASE("no technique changes the optimum of a larger block on a pipeline") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Case c = random_pipeline(seed, {.fewest = 8, .most = 10});
    const Problem problem = make_problem(c.block, c.machine);
    const Solution plain =
        solve(problem, {.without = {"dominance", "superiority", "nogoods", "sharpening"}});
    REQUIRE(plain.proved());
    require_pipeline_optimum(c, problem, solve(problem, {}), problem.in_cycles(plain.cost));
  }
}

TEST_CASE("a completer agrees with brute force at every state of a walk on a pipeline") {
  for (unsigned seed = 0; seed < 600; ++seed) {
    Case c = random_pipeline(seed, {.fewest = 4, .most = 7});
    const Problem problem = make_problem(c.block, c.machine);
    Completer completer(problem, {});
    Budget budget({});
    std::mt19937 random(seed);
    for (ListState state(problem); state.running();) {
      Partial& partial = c.block.partial;
      partial = state.partial();
      partial.cycles.resize(problem.instruction_count);
      const bool waits = random() % 3 == 0;
      partial.from += waits ? 1 : 0;
      const Solution best = completer.best(partial, budget);
      require_pipeline_optimum(c, make_problem(c.block, c.machine), best,
                               brute_force_pipeline_optimum(c.block, c.machine));
      REQUIRE(best.schedule.empty() == (waits && !state.can_wait()));
      if (!best.schedule.empty()) {
        REQUIRE(completer.reach(partial, best.cost, budget).cost == best.cost);
        REQUIRE(completer.reach(partial, best.cost - 1, budget).lower_bound == best.cost);
      }
      waits ? state.wait() : state.issue(state.ready()[random() % state.ready().size()]);
    }
  }
}

}  // namespace supersched::testing
