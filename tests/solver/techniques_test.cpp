// Each technique alone against brute force. Through solve(), small blocks would never reach most.
#include <algorithm>
#include <utility>

#include "cp/dominance.hpp"
#include "cp/excerpt.hpp"
#include "formats/builtin_machines.hpp"
#include "heuristics/list_state.hpp"
#include "search/cycles/applicability.hpp"
#include "search/strategies/ascent.hpp"
#include "search/strategies/descent.hpp"
#include "search/strategies/exit_floors.hpp"
#include "search/strategies/repair.hpp"
#include "tests/solver/small_cases.hpp"

namespace supersched::testing {
namespace {

/// A small case, a third of them partly scheduled, with its optimum. Bounds that would hide a
/// technique's faults by settling the case first are switched off on half of them.
struct Trial {
  Trial(unsigned seed, bool one_exit)
      : c(make_case(seed, one_exit)),
        problem(make_problem(c.block, c.machine)),
        optimum(least_cost(c, problem)),
        settings(seed % 4 < 2 ? SolveOptions{}
                              : SolveOptions{.without = {"langevin-cerny", "lengthening"}}),
        refined(problem, settings, budget) {}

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
  Settings settings;
  Refined refined;
};

void require_exact(cycles::Prover& prover, Trial& trial) {
  REQUIRE((prover.find_below(trial.optimum + 1, Slice(trial.budget)) == cycles::Answer::kFound));
  require_valid(trial.c, trial.problem, prover.schedule());
  REQUIRE((prover.find_below(trial.optimum, Slice(trial.budget)) == cycles::Answer::kRefuted));
  REQUIRE((prover.lower_bound() == trial.optimum));
}

/// Runs a strategy for a while from a poor start, and gives what it reached.
template <class Kind, class... More>
Solution reached_by(Trial& trial, More... more) {
  Incumbent incumbent(trial.refined.problem, trial.poor_start());
  Kind strategy(trial.refined, incumbent, trial.settings, more...);
  for (int round = 0; round < 3 && strategy.run(Slice(trial.budget).first(30'000));) ++round;
  Solution solution = incumbent.solution();
  require_valid(trial.c, trial.problem, solution.schedule);
  REQUIRE((solution.lower_bound <= trial.optimum));
  const std::vector<Cycle> floors = incumbent.exit_floors();
  bool above_floors = true;
  for_each_tight_schedule(trial.c.block, trial.c.machine, [&](const Schedule& cycles) {
    const Schedule schedule = trial.problem.for_all_nodes(cycles);
    above_floors = above_floors && std::ranges::equal(trial.problem.exits, floors,
                                                      [&](const Exit& exit, Cycle floor) {
                                                        return schedule[exit.node] >= floor;
                                                      });
  });
  REQUIRE(above_floors);
  return solution;
}

}  // namespace

TEST_CASE("some optimal schedule keeps all dominance edges, with pins ahead too") {
  int ordered_cases = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    const Case c = random_unrolled_case(seed, {.fewest = 4, .most = 7, .pin_chance = 0.3});
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    const Settings settings({});
    Budget budget(kNoLimits);
    const Graph graph =
        with_dominance(Refined(problem, settings, budget), settings, budget).problem.graph;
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
    REQUIRE(cycles::pins_are_past(trial.problem));
    trial.settings.without.set(static_cast<std::size_t>(Technique::kDominance), seed % 5 < 3);
    cycles::Prover prover(trial.refined, trial.settings, trial.budget);
    // From below, so that the nogoods of tighter questions are in the table.
    for (const Cost cost : {trial.optimum * 8 / 10, trial.optimum * 9 / 10}) {
      REQUIRE((prover.find_below(cost, Slice(trial.budget)) == cycles::Answer::kRefuted));
    }
    require_exact(prover, trial);
  }
}

TEST_CASE("sharpened tails and end waste lose no optimum") {
  int sharpened = 0;
  int wasteful = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    Trial trial(seed, true);
    INFO(describe(trial.c));
    cycles::Prover prover(trial.refined, trial.settings, trial.budget);
    wasteful += prover.find_end_waste(Slice(trial.budget).first(1'000'000)) ? 1 : 0;
    sharpened += prover.sharpen_tails(Slice(trial.budget).first(100'000)) ? 1 : 0;
    require_exact(prover, trial);
  }
  CHECK(sharpened > 25);
  CHECK(wasteful > 25);
}

TEST_CASE("an excerpt keeps its exits in order when the one between them is left out") {
  const Block block{.instructions = {{.class_name = "float", .occupancy = 9, .exit = 1},
                                     {.class_name = "branch", .exit = 1},
                                     {.class_name = "branch", .exit = 1}}};
  const Problem problem = make_problem(block, *find_builtin_machine("realistic-4"));
  const Excerpt excerpt = cycles_of(problem, {1, 2, 5}, 4, 6);
  REQUIRE(excerpt.nodes == std::vector<Index>{0, 2});
  CHECK(Tails(excerpt.problem).to_exit(1)[0] == 0);
}

TEST_CASE("each strategy alone gives valid schedules and true bounds") {
  int proved_by_mirror = 0;
  int repaired = 0;
  constexpr unsigned kSeeds = 200;
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    Trial one(seed, true);
    Trial several(seed, false);
    INFO(describe(several.c));
    REQUIRE(reached_by<Ascent>(one, Ascent::Direction::kForwards).proved());
    REQUIRE(reached_by<Descent>(several).proved());
    proved_by_mirror += reached_by<Ascent>(one, Ascent::Direction::kBackwards).proved() ? 1 : 0;
    repaired += reached_by<Repair>(several).cost == several.optimum ? 1 : 0;
    reached_by<ExitFloors>(several);
  }
  CHECK(proved_by_mirror > kSeeds / 2);
  CHECK(repaired > kSeeds * 9 / 10);
}

}  // namespace supersched::testing
