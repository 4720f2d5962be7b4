#include <doctest/doctest.h>

#include "supersched/heuristics/list_scheduler.hpp"
#include "supersched/models/checker.hpp"
#include "support/random_trees.hpp"

namespace supersched::testing {

TEST_CASE("a treegion's list schedule is valid, and missing only when there are pins") {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const Case c = random_tree(seed, {.most = 30, .pin_chance = 0.3});
    INFO(describe_tree(c));
    const Problem problem = make_problem(c.block, c.machine);
    const std::optional<Schedule> schedule = list_schedule_by(problem, [](Index i) { return i; });
    if (!schedule) {
      REQUIRE(problem.has_pins);
      continue;
    }
    const Verdict verdict =
        check(c.block, c.machine, std::span(*schedule).first(problem.instruction_count));
    REQUIRE(verdict.broken_rule == "");
    CHECK(problem.in_cycles(problem.cost(*schedule)) == verdict.cost);
  }
}

}  // namespace supersched::testing
