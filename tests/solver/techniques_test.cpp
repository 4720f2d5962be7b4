// Each technique alone against brute force. Through solve(), small blocks would never reach most.
#include <algorithm>
#include <utility>

#include "bounds/dominance.hpp"
#include "cp/model_search.hpp"
#include "formats/builtin_machines.hpp"
#include "heuristics/list_state.hpp"
#include "models/subproblem.hpp"
#include "search/cycles/cycle_search.hpp"
#include "search/cycles/end_waste.hpp"
#include "solver/strategies/exact_search.hpp"
#include "solver/strategies/repair.hpp"
#include "solver/strategies/sections.hpp"
#include "solver/strategies/single_exits.hpp"
#include "tests/support/small_cases.hpp"

namespace supersched::testing {
namespace {

/// A small case, a third of them partly scheduled, with its optimum. Bounds that would hide a
/// technique's faults by settling the case first are switched off on half of them.
struct Trial {
  Trial(unsigned seed, bool one_exit)
      : c(make_case(seed, one_exit)),
        problem(make_problem(c.block, c.machine)),
        optimum(least_cost(c, problem)),
        off(seed % 4 < 2 ? std::vector<std::string>{}
                         : std::vector<std::string>{"langevin-cerny", "lengthening"}),
        bounded(problem, settings, budget) {}

  static Case make_case(unsigned seed, bool one_exit) {
    const CaseShape shape{.fewest = 5, .most = seed % 2 == 0 ? 7 : 9};
    Case made = seed % 2 == 0 ? random_unrolled_case(seed, shape) : random_case(seed, shape);
    bool later_exit = false;
    for (auto it = made.block.instructions.rbegin();
         one_exit && it != made.block.instructions.rend(); ++it) {
      if (it->exit) it->exit = std::exchange(later_exit, true) ? std::nullopt : std::optional(3.0);
    }
    if (seed % 3 == 0) {
      const Problem whole = make_problem(made.block, made.machine);
      ListState state(whole);
      for (unsigned step = 0; step <= seed % 4 % 3; ++step)
        state.issue(state.ready()[seed % state.ready().size()]);
      made.block.partial = {state.now(), state.cycles()};
      made.block.partial.cycles.resize(whole.instruction_count);
    }
    return made;
  }

  /// A valid schedule, as bad as any tight one, with nothing proved.
  [[nodiscard]] Solution poor_start() const {
    Solution worst{.cost = -1};
    for_each_tight_schedule(c.block, c.machine, [&](const Schedule& cycles) {
      const Schedule schedule = problem.for_all_nodes(cycles);
      if (problem.cost(schedule) > worst.cost) worst = {schedule, problem.cost(schedule)};
    });
    return worst;
  }

  Case c;
  Problem problem;
  Cost optimum;
  Budget budget{kNoLimits};
  std::vector<std::string> off;
  Settings settings{off};
  BoundedProblem bounded;
};

void require_exact(Prover& prover, Trial& trial) {
  const Finding found = prover.find_below(trial.optimum + 1, Slice(trial.budget));
  REQUIRE_FALSE(found.schedule.empty());
  require_valid(trial.c, trial.problem, found.schedule);
  REQUIRE((prover.find_below(trial.optimum, Slice(trial.budget)).bound == trial.optimum));
}

struct Reached {
  Solution solution;
  bool raised_an_exit;  ///< Its bound passed the head that it started with.
};

/// Runs a strategy for a while from a poor start.
template <class Kind>
Reached reached_by(Trial& trial, const Engine& engine, auto... arguments) {
  Incumbent incumbent(trial.bounded.problem, trial.poor_start());
  Kind strategy(trial.bounded, incumbent, trial.settings, engine, arguments...);
  for (int round = 0; round < 3 && strategy.run(Slice(trial.budget).first(200'000));) ++round;
  Solution solution = incumbent.solution();
  require_valid(trial.c, trial.problem, solution.schedule);
  REQUIRE((solution.lower_bound <= trial.optimum));
  const std::vector<Cycle> bounds = incumbent.exit_bounds();
  bool above_bounds = true;
  for_each_tight_schedule(trial.c.block, trial.c.machine, [&](const Schedule& cycles) {
    const Schedule schedule = trial.problem.for_all_nodes(cycles);
    above_bounds = above_bounds && std::ranges::equal(trial.problem.exits, bounds,
                                                      [&](const Exit& exit, Cycle bound) {
                                                        return schedule[exit.node] >= bound;
                                                      });
  });
  REQUIRE(above_bounds);
  const auto stayed = [&](const Exit& exit, Cycle bound) {
    return bound <= trial.bounded.heads[exit.node];
  };
  return {solution, !std::ranges::equal(trial.problem.exits, bounds, stayed)};
}

}  // namespace

TEST_CASE("some optimal schedule keeps all dominance edges, with pins ahead too") {
  int ordered_cases = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    const Case c = random_unrolled_case(seed, {.fewest = 4, .most = 7, .pin_chance = 0.3});
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    const Settings settings;
    Budget budget(kNoLimits);
    const Graph graph =
        with_dominance(BoundedProblem(problem, settings, budget), settings, budget).problem.graph;
    Cost least = kInfiniteCost;
    bool cuts = false;
    for_each_tight_schedule(c.block, c.machine, [&](const Schedule& cycles) {
      const Schedule schedule = problem.for_all_nodes(cycles);
      if (keeps_edges(graph, schedule)) least = std::min(least, problem.cost(schedule));
      cuts = cuts || !keeps_edges(graph, schedule);
    });
    REQUIRE((least == least_cost(c, problem)));
    ordered_cases += cuts ? 1 : 0;
  }
  CHECK(ordered_cases > 500);
}

TEST_CASE("the cycle search finds the optimum and refutes anything less") {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    Trial trial(seed, false);
    INFO(describe(trial.c));
    const BoundedProblem ordered =
        seed % 5 < 3 ? trial.bounded : with_dominance(trial.bounded, trial.settings, trial.budget);
    const std::unique_ptr<Prover> prover = kCycleSearch.make(ordered, trial.settings, trial.budget);
    // The questions come from below, so that the nogoods of tighter ones are in the table.
    for (const Cost cost : {trial.optimum * 8 / 10, trial.optimum * 9 / 10}) {
      REQUIRE((prover->find_below(cost, Slice(trial.budget)).bound >= cost));
    }
    require_exact(*prover, trial);
  }
}

TEST_CASE("sharpened tails shorten some searches, and lose no optimum") {
  int shortened = 0;
  for (unsigned seed = 0; seed < 500; ++seed) {
    Trial trial(seed, true);
    INFO(describe(trial.c));
    trial.off.insert(trial.off.end(), {"end-waste", "nogoods"});
    const auto nodes_after = [&](std::uint64_t ticks) {
      const auto prover = kCycleSearch.make(trial.bounded, {trial.off}, trial.budget);
      prover->strengthen(Slice(trial.budget).first(ticks));
      const std::uint64_t before = prover->nodes();
      require_exact(*prover, trial);
      return prover->nodes() - before;
    };
    shortened += nodes_after(500'000) < nodes_after(0) ? 1 : 0;
  }
  CHECK(shortened > 5);
}

TEST_CASE("end waste is found, and loses no optimum") {
  int wasteful = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Trial trial(seed, true);
    INFO(describe(trial.c));
    const Slice all(trial.budget);
    RankedProblem ranked(trial.bounded, trial.budget);
    cycles::EndWasteFinder finder(trial.bounded, ranked, trial.settings, trial.budget);
    wasteful += finder.run(all.first(1'000'000)) ? 1 : 0;
    cycles::DepthFirst search(ranked, trial.settings);
    REQUIRE((search.find_below({ranked, trial.problem}, trial.optimum + 1, all) ==
             SearchStatus::kFound));
  }
  CHECK(wasteful > 25);
}

TEST_CASE("the optima of sections add up to a bound, and their schedules to a better one") {
  int proved = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    Trial trial(seed, seed % 5 == 0);
    INFO(describe(trial.c));
    if (!kSections.applies_to(trial.problem)) continue;
    proved += reached_by<Sections>(trial, kCycleSearch, 2).solution.proved() ? 1 : 0;
  }
  CHECK(proved > 30);
}

TEST_CASE("sections of longer blocks prove the optimum that the Gecode model finds") {
  int proved = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Case c = seed % 2 == 0 ? random_carry_case(seed, {14, 22}) : random_case(seed, {14, 22});
    INFO(describe(c));
    Budget budget(kNoLimits);
    const BoundedProblem bounded(make_problem(c.block, c.machine), {}, budget);
    const Problem& problem = bounded.problem;
    const Solution known = solve(problem, {.limits = {kNoTimeLimit, 20'000}, .gecode_only = true});
    Incumbent incumbent(problem, {});
    incumbent.offer(Placer(problem).place_in_source_order().value(), "source order");
    Sections(bounded, incumbent, {}, kCycleSearch, 3).run(Slice(budget).first(2'000'000));
    require_valid(c, problem, incumbent.solution().schedule);
    REQUIRE((incumbent.lower_bound() <= known.cost));
    proved += incumbent.done() ? 1 : 0;
  }
  CHECK(proved > 10);
}

TEST_CASE("a subproblem keeps its exits in order when the one between them is left out") {
  const Block block{.instructions = {{.class_name = "float", .occupancy = 9, .exit = 1},
                                     {.class_name = "branch", .exit = 1},
                                     {.class_name = "branch", .exit = 1},
                                     {.class_name = "branch", .exit = 1}}};
  const Problem problem = make_problem(block, *find_builtin_machine("realistic-4"));
  const Subproblem part = cycles_of(problem, {1, 2, 5, 6}, 4, 6);
  REQUIRE(part.nodes == std::vector<Index>{0, 2});
  CHECK(Tails(part.problem).to_exit(1)[0] == 0);
}

TEST_CASE("each strategy alone gives valid schedules and true bounds, with either engine") {
  constexpr unsigned kSeeds = 150;
  for (const Engine* engine : {&kCycleSearch, &kGecode}) {
    unsigned proved_by_mirror = 0;
    unsigned repaired = 0;
    unsigned raised = 0;
    for (unsigned seed = 0; seed < kSeeds; ++seed) {
      Trial one(seed, true);
      Trial several(seed, false);
      INFO(describe(several.c));
      REQUIRE(reached_by<ExactSearch>(one, *engine).solution.proved());
      REQUIRE(reached_by<ExactSearch>(several, *engine).solution.proved());
      REQUIRE(reached_by<GuidedSearch>(several, *engine).solution.proved());
      proved_by_mirror += reached_by<MirrorSearch>(one, *engine).solution.proved() ? 1 : 0;
      repaired += reached_by<Repair>(several, *engine).solution.cost == several.optimum ? 1 : 0;
      raised += reached_by<SingleExits>(several, *engine).raised_an_exit ? 1 : 0;
    }
    CHECK(proved_by_mirror > kSeeds / 2);
    CHECK(repaired > kSeeds * 9 / 10);
    CHECK(raised > 5);
  }
}

}  // namespace supersched::testing
