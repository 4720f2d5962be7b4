// What the solver does when a technique is wrong, or does not know a rule.
#include "bounds/dominance.hpp"
#include "cp/model_search.hpp"
#include "formats/builtin_machines.hpp"
#include "heuristics/catalog.hpp"
#include "models/checked.hpp"
#include "models/problem_builder.hpp"
#include "search/cycles/cycle_search.hpp"
#include "solver/incumbent.hpp"
#include "solver/portfolio.hpp"
#include "tests/support/small_cases.hpp"

namespace supersched::testing {
namespace {

/// Three loads on one unit, and a branch that waits for them. It issues in cycle 4 at best.
Problem three_loads() {
  const Block block{
      .instructions = {{"memory"}, {"memory"}, {"memory"}, {.class_name = "branch", .exit = 1}},
      .edges = {{0, 3, 1}, {1, 3, 1}, {2, 3, 1}}};
  return make_problem(block, *find_builtin_machine("realistic-4"));
}

auto blames(const char* technique) {
  return doctest::Contains((std::string(technique) + " cuts off").c_str());
}

}  // namespace

TEST_CASE("a bound above a schedule is an internal error, whichever comes second") {
  const Problem problem = three_loads();
  Incumbent schedule_first(problem, {});
  schedule_first.offer({1, 2, 3, 4}, "a heuristic");
  CHECK_THROWS_WITH_AS(schedule_first.raise_exit(0, 5, "an exit's bound"),
                       blames("an exit's bound"), InternalError);
  CHECK_THROWS_WITH_AS(schedule_first.prove(5, "a bound"), blames("a bound"), InternalError);

  Incumbent bound_first(problem, {});
  bound_first.prove(5, "a bound");
  CHECK_THROWS_WITH_AS(bound_first.offer({1, 2, 3, 4}, "a heuristic"), blames("a bound"),
                       InternalError);
}

TEST_CASE("a checked build names what cuts off a known schedule, or offers a wrong one" *
          doctest::skip(!kChecked)) {
  Problem problem = three_loads();
  CHECK_THROWS_WITH_AS(Incumbent(problem, {}).offer({1, 1, 2, 3}, "a heuristic"),
                       doctest::Contains("a heuristic gave a schedule that breaks"), InternalError);
  // This is no schedule, so each sound technique that sees the unit plays the faulty one.
  problem.known_schedule = {1, 1, 1, 2};
  CHECK_THROWS_WITH_AS(solve(problem, {}), blames("rim-jain"), InternalError);
  CHECK_THROWS_WITH_AS(solve_with(kGecode, problem), blames("hall-intervals"), InternalError);
  CHECK_THROWS_WITH_AS(solve_with(kCycleSearch, problem), blames("remaining work"), InternalError);
  Budget budget(kNoLimits);
  CHECK_THROWS_WITH_AS(BoundedProblem(problem, {}, budget), blames("langevin-cerny"),
                       InternalError);
}

TEST_CASE("no technique runs on a problem with a rule that it does not know") {
  Problem problem = three_loads();
  problem.rules.set(static_cast<Rule>(kAllRules.size()), true);
  Budget budget(kNoLimits);
  const BoundedProblem bounded(problem, {}, budget);
  CHECK(bounded.heads == earliest_cycles(problem));
  CHECK(with_dominance(bounded, {}, budget).problem.graph.edge_count() ==
        problem.graph.edge_count());
  for (const Heuristic& heuristic : builtin_heuristics())
    CHECK_FALSE(run_heuristic(heuristic, problem));
  CHECK(&choose_engine(problem, {}) == &kGecode);
  CHECK_THROWS_AS(solve(problem, {}), InternalError);
  CHECK_THROWS_AS(ProblemBuilder(problem, {Rule::kPins, Rule::kTree}), InternalError);
}

TEST_CASE("a derived problem keeps its source's pins unless it says that it drops them") {
  Problem problem = three_loads();
  problem.pin({1, {kUnscheduled, 2, kUnscheduled, kUnscheduled}});
  REQUIRE(problem.has(Rule::kPinsAhead));
  for (const bool drops : {false, true}) {
    ProblemBuilder builder(problem, drops ? Rules{Rule::kPins, Rule::kPinsAhead} : Rules{});
    builder.copy(1);
    const Problem part = builder.finish({{0, 1}});
    CHECK(part.nodes[0].pinned == !drops);
    CHECK(part.has(Rule::kPinsAhead) == !drops);
  }
}

}  // namespace supersched::testing
