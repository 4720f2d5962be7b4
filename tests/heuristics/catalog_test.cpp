// What holds of every heuristic.
#include "heuristics/catalog.hpp"

#include <algorithm>
#include <array>

#include <doctest/doctest.h>

#include "formats/model_file.hpp"
#include "heuristics/annealing.hpp"
#include "models/checker.hpp"
#include "models/input_error.hpp"
#include "models/pipeline_order.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_pipelines.hpp"
#include "tests/support/random_trees.hpp"

namespace supersched::testing {
namespace {

constexpr HeuristicOptions kBriefSearch{.limits = {.seconds = kNoTimeLimit, .work = 300}};

/// The cost of the heuristic's schedule, which must be valid; nothing if it has none.
std::optional<double> checked_cost(const Heuristic& heuristic, const Case& c,
                                   const HeuristicOptions& options = kBriefSearch) {
  const Problem problem = make_problem(c.block, c.machine);
  const std::optional<Schedule> schedule = run_heuristic(heuristic, problem, options);
  if (!schedule) return std::nullopt;
  std::vector<Index> order;
  if (problem.pipeline) order = pipeline_order(problem, *schedule).value_or(order);
  const Verdict verdict =
      check(c.block, c.machine, std::span(*schedule).first(problem.instruction_count), order);
  REQUIRE(verdict.broken_rule == "");
  return verdict.cost;
}

}  // namespace

TEST_CASE("every heuristic has a valid schedule whenever a small block with pins has one") {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const Case c = random_case(seed, {.pin_chance = 0.7});
    const std::optional<double> optimum = brute_force_optimum(c.block, c.machine);
    for (const Heuristic& heuristic : builtin_heuristics()) {
      INFO(heuristic.name, " on ", describe(c));
      const std::optional<double> cost = checked_cost(heuristic, c);
      REQUIRE(cost.has_value() == optimum.has_value());
      CHECK(cost >= optimum);
    }
  }
}

TEST_CASE("every heuristic schedules larger blocks, treegions and pipelines") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    const CaseShape shape{.fewest = 5, .most = 30, .pin_chance = 0.3};
    for (const Case& c :
         {random_case(seed, shape), random_tree(seed, shape), random_pipeline(seed, shape)}) {
      for (const Heuristic& heuristic : builtin_heuristics()) {
        INFO(heuristic.name, " on ", describe_tree(c));
        CHECK((checked_cost(heuristic, c) || !c.block.partial.cycles.empty()));
      }
    }
  }
}

TEST_CASE("a chooser's answer does not depend on what it was asked before") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Case c = random_case(seed, {.fewest = 8, .most = 24});
    const Problem problem = make_problem(c.block, c.machine);
    for (const Heuristic& heuristic : builtin_heuristics()) {
      if (!heuristic.chooser) continue;
      INFO(heuristic.name, " on ", describe(c));
      const Chooser used = heuristic.chooser(problem);
      for (unsigned walk = 1; walk <= 2; ++walk) {
        list_schedule(ListState(problem), [&](const ListState& state) {
          CHECK(used(state, state.ready()) == heuristic.chooser(problem)(state, state.ready()));
          return state.ready()[(walk * state.now()) % state.ready().size()];
        });
      }
    }
  }
}

TEST_CASE("annealing finds the optimum of small blocks, waiting where a list scheduler cannot") {
  const Heuristic annealing = find_heuristic("annealing");
  for (unsigned seed = 0; seed < 500; ++seed) {
    const Case c = random_case(seed, {.fewest = 4, .most = 7});
    INFO(describe(c));
    CHECK(checked_cost(annealing, c, {.limits = {.seconds = kNoTimeLimit}}) ==
          brute_force_optimum(c.block, c.machine));
  }
}

TEST_CASE("annealing follows its seed, and is never worse than its start") {
  const Heuristic annealing = find_heuristic("annealing");
  int differences = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Case c = random_case(seed, {.fewest = 25, .most = 40});
    const Problem problem = make_problem(c.block, c.machine);
    const auto schedule = run_heuristic(annealing, problem, kBriefSearch);
    CHECK(schedule == run_heuristic(annealing, problem, kBriefSearch));
    differences += schedule != run_heuristic(annealing, problem, {kBriefSearch.limits, 2}) ? 1 : 0;
    CHECK(checked_cost(annealing, c) <= checked_cost(find_heuristic("dhasy"), c));
  }
  CHECK(differences > 0);
}

TEST_CASE("a search stops at a known optimum with the schedule that it would have kept") {
  constexpr Limits kAmple{.seconds = kNoTimeLimit, .work = 2000};
  for (const char* name : {"annealing", "sweany-beaty"}) {
    int stopped = 0;
    for (unsigned seed = 0; seed < 100; ++seed) {
      const Case c = random_case(seed, {.fewest = 6, .most = 7});
      const Problem problem = make_problem(c.block, c.machine);
      const auto told = [&](double bound) {
        return run_heuristic(find_heuristic(name), problem, {kAmple, 1, bound});
      };
      INFO(name, " on ", describe(c));
      const double optimum = brute_force_optimum(c.block, c.machine).value_or(0);
      const std::optional<Schedule> untold = told(0);
      CHECK(told(optimum) == untold);
      CHECK(problem.in_cycles(cost_to_stop_at(problem, {kAmple, 1, optimum})) == optimum);
      stopped += told(100 * optimum) != untold ? 1 : 0;
    }
    CHECK(stopped > 0);  // A bound that is far too high shows that it is heeded.
  }
}

TEST_CASE("sweany-beaty's own schedules are valid, and on small blocks nearly always optimal") {
  const Heuristic annealer = find_heuristic("sweany-beaty");
  constexpr HeuristicOptions kSearch{.limits = {.seconds = kNoTimeLimit, .work = 500}};
  constexpr int kSeeds = 200;
  int optimal = 0;
  std::array<int, 3> wins{};
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    const CaseShape shape{.fewest = 4, .most = 7, .pin_chance = 0.3};
    const std::array cases{random_case(seed, shape), random_tree(seed, shape),
                           random_pipeline(seed, shape)};
    for (std::size_t kind = 0; kind < cases.size(); ++kind) {
      const Case& c = cases[kind];
      INFO(describe_tree(c));
      const std::optional<double> cost = checked_cost(annealer, c, kSearch);
      wins[kind] += cost < checked_cost(find_heuristic("critical-path"), c) ? 1 : 0;
      if (kind == 0) optimal += cost == brute_force_optimum(c.block, c.machine) ? 1 : 0;
    }
  }
  CHECK(optimal >= kSeeds * 98 / 100);
  CHECK(std::ranges::min(wins) > 0);
}

TEST_CASE("sweany-beaty starts from a random order, and falls back on the list schedule") {
  const Heuristic annealer = find_heuristic("sweany-beaty");
  const Heuristic listed = find_heuristic("critical-path");
  int losses = 0;
  for (unsigned seed = 0; seed < 50; ++seed) {
    const Case c = random_case(seed, {.fewest = 6, .most = 9});
    const Problem problem = make_problem(c.block, c.machine);
    CHECK(run_heuristic(annealer, problem, kBriefSearch) ==
          run_heuristic(annealer, problem, kBriefSearch));
    CHECK(run_heuristic(annealer, problem, {{kNoTimeLimit, 0}}) == run_heuristic(listed, problem));
    losses += checked_cost(annealer, c, {{kNoTimeLimit, 30}}) > checked_cost(listed, c) ? 1 : 0;
  }
  CHECK(losses > 0);
}

TEST_CASE("an unknown heuristic's message names the valid ones") {
  CHECK_THROWS_WITH_AS(find_heuristic("dhazy"), doctest::Contains("dhasy, g-star"), InputError);
}

}  // namespace supersched::testing
