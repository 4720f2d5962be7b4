#include <algorithm>
#include <atomic>
#include <set>

#include "formats/builtin_machines.hpp"
#include "heuristics/list_state.hpp"
#include "models/input_error.hpp"
#include "solver/completer.hpp"
#include "tests/support/small_cases.hpp"

namespace supersched::testing {
namespace {

/// A block that no technique proves within a few thousand steps.
Problem stubborn_problem() {
  for (unsigned seed = 0;; ++seed) {
    const Case c = random_case(seed, {.fewest = 120, .most = 120});
    Problem problem = make_problem(c.block, c.machine);
    if (!solve(problem, {.limits = {kNoTimeLimit, 20'000}}).proved()) return problem;
  }
}

}  // namespace

TEST_CASE("the superblock of Chase et al., Figure 1, costs 11.3") {
  // The figure's graph is lost. These edges are the ones that its two schedules show.
  enum : std::uint8_t { kA, kB, kC, kD, kE, kF, kG, kH, kI, kJ, kK };
  const Machine machine{
      "two units", 2, {{"shaded", 1}, {"plain", 1}}, {{"shaded", 0}, {"plain", 1}}};
  Block block{.instructions = std::vector<Instruction>(11, {"plain"})};
  for (const Index i : {kA, kC, kG, kI}) block.instructions[i].class_name = "shaded";
  block.instructions[kE].exit = 0.3;
  block.instructions[kK].exit = 0.7;
  block.edges = {{kA, kB, 1}, {kA, kC, 1}, {kA, kD, 1}, {kB, kE, 2}, {kC, kG, 2}, {kE, kG, 0},
                 {kG, kI, 1}, {kD, kF, 5}, {kF, kH, 5}, {kH, kJ, 1}, {kJ, kK, 1}};
  CHECK(check(block, machine, Schedule{1, 2, 2, 3, 4, 8, 4, 13, 5, 14, 15}).cost == 11.7);
  CHECK(check(block, machine, Schedule{1, 3, 2, 2, 5, 7, 5, 12, 6, 13, 14}).cost == 11.3);
  const Problem problem = make_problem(block, machine);
  require_optimum({block, machine}, problem, solve(problem, {}), 11.3);
}

TEST_CASE("it pays to leave a unit idle before a divide") {
  const Block block{.instructions = {{"memory"},
                                     {"complex"},
                                     {.class_name = "complex", .occupancy = 19},
                                     {.class_name = "branch", .exit = 1}},
                    .edges = {{0, 1, 1}, {1, 3, 10}}};
  const Machine& machine = *find_builtin_machine("realistic-4");
  const Problem problem = make_problem(block, machine);
  require_optimum({block, machine}, problem, solve(problem, {}), 12);
}

TEST_CASE("solve agrees with brute force, whichever technique is switched off") {
  const std::span<const std::string_view> techniques = technique_names();
  for (unsigned seed = 0; seed < 3000; ++seed) {
    const Case c = seed % 3 == 0
                       ? random_unrolled_case(seed, {.fewest = 5, .most = 7, .pin_chance = 0.2})
                       : random_case(seed, {.pin_chance = 0.3});
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    const std::optional<double> optimum = brute_force_optimum(c.block, c.machine);
    require_optimum(c, problem, solve(problem, {kNoLimits}), optimum);
    const std::string off(techniques[seed % techniques.size()]);
    require_optimum(c, problem, solve(problem, {.limits = kNoLimits, .without = {off}}), optimum);
  }
}

TEST_CASE("past the reach of brute force, no variant's bound passes another's schedule") {
  const std::vector<SolveOptions> variants = {
      {},
      {.memory_bytes = 20'000},
      {.without = {"dominance", "superiority", "sharpening", "end-waste", "gap-packing", "mirror",
                   "exit-floors", "windows", "sections"}},
      {.without = {"dominance"}, .gecode_only = true},
      {.gecode_only = true}};
  for (unsigned seed = 0; seed < 150; ++seed) {
    const CaseShape shape{.fewest = 12, .most = seed % 5 == 0 ? 220 : 40};
    const Case c =
        std::array{random_unrolled_case, random_case, random_carry_case}[seed % 3](seed, shape);
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    Solution best;
    for (SolveOptions options : variants) {
      options.limits = {kNoTimeLimit, 8000};
      const Solution solution = solve(problem, options);
      require_valid(c, problem, solution.schedule);
      best.cost = std::min(best.cost, solution.cost);
      best.lower_bound = std::max(best.lower_bound, solution.lower_bound);
    }
    REQUIRE(problem.in_cycles(best.lower_bound) <= problem.in_cycles(best.cost));
  }
}

TEST_CASE("several threads reach the same optimum as one") {
  int searched = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    const Case c = random_case(seed, {.fewest = 25, .most = 45});
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    const Solution alone = solve(problem, {.limits = {kNoTimeLimit, 10'000}});
    if (!alone.proved() || solve(problem, {.limits = {kNoTimeLimit, 500}}).proved()) continue;
    ++searched;
    require_optimum(c, problem, solve(problem, {.limits = kNoLimits, .threads = 2 + searched % 4}),
                    problem.in_cycles(alone.cost));
  }
  CHECK(searched >= 5);
}

TEST_CASE(
    "a proof says what closed it, and under the Gecode engine that is never a special search") {
  std::set<std::string_view> by_default;
  std::set<std::string_view> by_gecode;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Case c = random_case(seed, {.fewest = 5, .most = 45, .pin_chance = 0.1});
    const Problem problem = make_problem(c.block, c.machine);
    for (const bool gecode_only : {false, true}) {
      const Solution solution =
          solve(problem, {.limits = {kNoTimeLimit, 4000}, .gecode_only = gecode_only});
      REQUIRE(solution.proved_by.empty() == !solution.proved());
      if (solution.proved()) (gecode_only ? by_gecode : by_default).insert(solution.proved_by);
    }
  }
  CHECK(by_gecode == std::set<std::string_view>{"bound", "gecode"});
  CHECK(by_default.contains("cycle-search"));
}

TEST_CASE("limits give the best so far") {
  const Problem problem = stubborn_problem();
  const SolveOptions limited{.limits = {kNoTimeLimit, 10'000}, .threads = 2};
  const Solution first = solve(problem, limited);
  CHECK(first.status() == Status::kFeasible);
  CHECK(solve(problem, limited).schedule == first.schedule);

  const Solution resumed = solve(problem, {.limits = {kNoTimeLimit, 0}}, first);
  CHECK(resumed.schedule == first.schedule);
  CHECK((resumed.lower_bound == first.lower_bound));

  const std::atomic<bool> cancelled = true;
  CHECK(solve(problem, {.limits = {.seconds = kNoTimeLimit, .cancel = &cancelled}}).status() ==
        Status::kFeasible);
  CHECK_THROWS_WITH_AS(solve(problem, {.without = {"mirrors"}}), doctest::Contains("mirror, "),
                       InputError);
}

TEST_CASE("a completer agrees with brute force at every state of a random walk") {
  for (unsigned seed = 0; seed < 800; ++seed) {
    const CaseShape shape{.fewest = 4, .most = 8, .pin_chance = 0.2};
    Case c = seed % 3 == 0 ? random_unrolled_case(seed, shape) : random_case(seed, shape);
    const Problem problem = make_problem(c.block, c.machine);
    const SolveOptions options;
    Completer completer(problem, options);
    Budget budget(kNoLimits);
    std::mt19937 random(seed);
    for (ListState state(problem); state.running();) {
      random() % 4 == 0 ? state.wait()
                        : state.issue(state.ready()[random() % state.ready().size()]);
      c.block.partial = {state.now(), state.cycles()};
      c.block.partial.cycles.resize(problem.instruction_count);
      INFO(describe(c));
      const std::optional<double> optimum = brute_force_optimum(c.block, c.machine);
      const Solution best = completer.best(c.block.partial, budget);
      require_optimum(c, problem, best, optimum);
      if (!optimum) break;
      REQUIRE((completer.reach(c.block.partial, best.cost, budget).cost == best.cost));
      REQUIRE((completer.reach(c.block.partial, best.cost - 1, budget).lower_bound == best.cost));

      // The same state as a block's own pins, where dominance edges are derived after them.
      const Problem pinned = make_problem(c.block, c.machine);
      require_optimum(c, pinned, solve(pinned, {kNoLimits}), optimum);
    }
  }
}

}  // namespace supersched::testing
