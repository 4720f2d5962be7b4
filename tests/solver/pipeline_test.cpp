#include <doctest/doctest.h>

#include "heuristics/list_state.hpp"
#include "solver/completer.hpp"
#include "solver/solver.hpp"
#include "tests/support/random_pipelines.hpp"
#include "tests/support/small_cases.hpp"

namespace supersched::testing {

TEST_CASE("solve agrees with brute force on pipelines") {
  for (unsigned seed = 0; seed < 800; ++seed) {
    const Case c = random_pipeline(seed, {.fewest = 2, .most = 7});
    const Problem problem = make_problem(c.block, c.machine);
    require_optimum(c, problem, solve(problem, {}),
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
    require_optimum(c, problem, solve(problem, {}), problem.in_cycles(plain.cost));
  }
}

TEST_CASE("several threads reach the same optimum on a pipeline as one") {
  int searched = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Case c = random_pipeline(seed, {.fewest = 12, .most = 15});
    const Problem problem = make_problem(c.block, c.machine);
    const Solution alone = solve(problem, {.limits = {kNoTimeLimit, 20'000}});
    if (!alone.proved() || solve(problem, {.limits = {kNoTimeLimit, 600}}).proved()) continue;
    ++searched;
    require_optimum(c, problem, solve(problem, {.limits = kNoLimits, .threads = 2}),
                    problem.in_cycles(alone.cost));
  }
  CHECK(searched >= 5);
}

TEST_CASE("a completer agrees with brute force at every state of a walk on a pipeline") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Case c = random_pipeline(seed, {.fewest = 4, .most = 7});
    const Problem problem = make_problem(c.block, c.machine);
    const SolveOptions options;
    Completer completer(problem, options);
    Budget budget({});
    std::mt19937 random(seed);
    for (ListState state(problem); state.running();) {
      Partial& partial = c.block.partial;
      partial = state.partial();
      partial.cycles.resize(problem.instruction_count);
      const bool waits = random() % 3 == 0;
      partial.from += waits ? 1 : 0;
      const Solution best = completer.best(partial, budget);
      require_optimum(c, make_problem(c.block, c.machine), best,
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
