#include "supersched/cp/solver.hpp"

#include <doctest/doctest.h>

#include "supersched/cp/completer.hpp"
#include "supersched/cp/knob.hpp"
#include "supersched/heuristics/list_state.hpp"
#include "supersched/models/checker.hpp"
#include "support/brute_force.hpp"
#include "support/random_cases.hpp"

namespace supersched::testing {
namespace {

void require_optimum(const Case& c, const Problem& problem, const Solution& solution) {
  INFO(describe(c));
  const std::optional<double> optimum = brute_force_optimum(c.block, c.machine);
  REQUIRE(solution.status() == (optimum ? Status::kOptimal : Status::kInfeasible));
  if (!optimum) return;
  const Verdict verdict =
      check(c.block, c.machine, std::span(solution.schedule).first(problem.instruction_count));
  REQUIRE(verdict.broken_rule == "");
  REQUIRE(verdict.cost == *optimum);
  REQUIRE(problem.in_cycles(solution.lower_bound) == *optimum);
}

}  // namespace

TEST_CASE("solve agrees with brute force") {
  for (unsigned seed = 0; seed < (unsigned)knob("N", 3000); ++seed) {
    const Case c = random_case(seed, {.most = 8, .pin_chance = 0.3});
    const Problem problem = make_problem(c.block, c.machine);
    require_optimum(c, problem, solve(problem, {}));
  }
}

TEST_CASE("a completer agrees with brute force at every state of a random walk") {
  for (unsigned seed = 0; seed < (unsigned)knob("N", 1000); ++seed) {
    Case c = random_case(seed, {.fewest = 4, .most = 8, .pin_chance = 0.2});
    const Problem problem = make_problem(c.block, c.machine);
    Completer completer(problem, {});
    Budget budget({});
    std::mt19937 random(seed);
    for (ListState state(problem); state.running();) {
      random() % 4 == 0 ? state.wait()
                        : state.issue(state.ready()[random() % state.ready().size()]);
      c.block.partial = {state.now(), state.cycles()};
      c.block.partial.cycles.resize(problem.instruction_count);
      const Solution best = completer.best(c.block.partial, budget);
      require_optimum(c, problem, best);
      if (best.schedule.empty()) break;
      REQUIRE(completer.reach(c.block.partial, best.cost, budget).cost == best.cost);
      REQUIRE(completer.reach(c.block.partial, best.cost - 1, budget).lower_bound == best.cost);
    }
  }
}

}  // namespace supersched::testing
