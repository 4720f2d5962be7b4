#include "heuristics/list_scheduler.hpp"

#include <doctest/doctest.h>

#include "models/checker.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_cases.hpp"

namespace supersched::testing {

TEST_CASE("a list schedule is valid, and missing only when there are pins") {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    const Case c = random_case(seed, {.pin_chance = 0.4});
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    const std::optional<Schedule> schedule = list_schedule_by(problem, [](Index i) { return i; });
    if (!schedule) {
      REQUIRE(problem.has(Rule::kPins));
      continue;
    }
    const Verdict verdict =
        check(c.block, c.machine, std::span(*schedule).first(problem.instruction_count));
    REQUIRE(verdict.broken_rule == "");
    CHECK(problem.in_cycles(problem.cost(*schedule)) == verdict.cost);
    CHECK(brute_force_optimum(c.block, c.machine).value() <= verdict.cost);
  }
}

}  // namespace supersched::testing
