// Register limits, greatest delays and options, alone and together, against an exhaustive search.
#include "tests/support/side_constraints.hpp"

#include <doctest/doctest.h>

#include "cp/model_search.hpp"
#include "formats/block_file.hpp"
#include "formats/machine_file.hpp"
#include "heuristics/catalog.hpp"
#include "search/registers/register_search.hpp"
#include "solver/label_block.hpp"
#include "solver/labels/witness.hpp"
#include "solver/schedule_block.hpp"
#include "solver/tradeoff.hpp"
#include "tests/support/random_trees.hpp"
#include "tests/support/small_cases.hpp"

namespace supersched::testing {
namespace {

/// The seed's last digits choose which of the three rules it has, so all seven mixes occur.
Case constrained_case(unsigned seed, const CaseShape& shape) {
  const unsigned mix = 1 + seed % 7;
  return with_side_constraints(
      seed % 5 == 0 ? random_unrolled_case(seed, shape) : random_case(seed, shape), seed,
      {(mix & 1U) != 0, (mix & 2U) != 0, (mix & 4U) != 0});
}

std::string as_files(const Case& c) {
  return block_to_json(c.block) + '\n' + machine_to_json(c.machine);
}

void require_result(const Result& result, std::optional<double> optimum) {
  REQUIRE(name_of(result.status) == name_of(optimum ? Status::kOptimal : Status::kInfeasible));
  REQUIRE(result.cost == optimum);
}

/// The engine has no bound and no first schedule to help it.
void require_engine(const Engine& engine, const Case& c, const Problem& problem,
                    std::optional<double> optimum, const std::vector<std::string>& without = {}) {
  const Solution solution = solve_with(engine, problem, {.switched_off = without});
  REQUIRE(solution.schedule.empty() == !optimum);
  if (optimum)
    REQUIRE(checked_result(c.block, c.machine, problem, solution.schedule).cost == optimum);
}

TEST_CASE("under side constraints the solver and each engine equal an exhaustive search") {
  int infeasible = 0;
  int inexact_options = 0;
  int dearer = 0;
  for (unsigned seed = 0; seed < 1750; ++seed) {
    const Case c = constrained_case(seed, {.fewest = 2, .most = 7, .pin_chance = 0.25});
    INFO(seed, as_files(c));
    const std::optional<double> optimum = exhaustive_optimum(c.block, c.machine);
    const Result result = solve_block(c.block, c.machine, {.limits = kNoLimits});
    require_result(result, optimum);
    Problem problem = make_problem(c.block, c.machine);
    if (optimum) {
      problem.known_schedule = problem.for_all_nodes(result.cycles);
      REQUIRE(bound_block(c.block, c.machine).lower_bound <= optimum);
      dearer += solve(without_side_constraints(problem), {kNoLimits}).cost <
                        problem.cost(problem.known_schedule)
                    ? 1
                    : 0;
    }
    infeasible += optimum ? 0 : 1;
    inexact_options += problem.has(Rule::kOptions) ? 1 : 0;
    require_engine(kGecode, c, problem, optimum);
    if (seed % 3 == 0) {
      require_engine(kGecode, c, problem, optimum,
                     {"latency-sweep", "register-timetable", "option-search"});
    }
    if (kRegisterSearch.technique.applies_to(problem) && !ListState(problem).stuck())
      require_engine(kRegisterSearch, c, problem, optimum);
  }
  CHECK(infeasible > 100);
  CHECK(inexact_options > 100);
  CHECK(dearer > 50);
}

/// The least cost among all schedules within the horizon, by the checker alone.
std::optional<double> least_checked_cost(const Case& c, Schedule& cycles,
                                         std::span<const Index> rest, const Problem& problem,
                                         Cycle horizon) {
  if (rest.empty()) {
    const Verdict verdict =
        check(c.block, c.machine, std::span(cycles).first(problem.instruction_count));
    return verdict.valid() ? std::optional(verdict.cost) : std::nullopt;
  }
  std::optional<double> least;
  Cycle& cycle = cycles[rest.front()];
  for (cycle = problem.graph.earliest_after(rest.front(), cycles, 1); cycle <= horizon; ++cycle) {
    if (const auto cost = least_checked_cost(c, cycles, rest.subspan(1), problem, horizon))
      least = std::min(least.value_or(*cost), *cost);
  }
  return least;
}

TEST_CASE("treegions keep register limits and greatest delays") {
  constexpr Cycle kLongestHorizon = 11;
  int tried = 0;
  for (unsigned seed = 0; tried < 40; ++seed) {
    const Case c = with_side_constraints(random_tree(seed), seed, {seed % 3 > 0, seed % 3 < 2});
    const Problem problem = make_problem(c.block, c.machine);
    if (!problem.has(Rule::kTree) || !problem.has_side_constraints() ||
        problem.instruction_count > 6 || problem.horizon() > kLongestHorizon)
      continue;
    INFO(seed, as_files(c));
    ++tried;
    Schedule cycles(problem.size());
    require_result(
        solve_block(c.block, c.machine, {kNoLimits}),
        least_checked_cost(c, cycles, problem.graph.order().first(problem.instruction_count),
                           problem, problem.horizon()));
  }
}

TEST_CASE("under side constraints no variant of the solver contradicts another on larger blocks") {
  constexpr Limits kLimits{.seconds = kNoTimeLimit, .work = 20'000};
  for (unsigned seed = 0; seed < 140; ++seed) {
    const Case c = constrained_case(seed, {.fewest = 10, .most = 24, .pin_chance = 0.1});
    INFO(seed, as_files(c));
    Problem problem = make_problem(c.block, c.machine);
    std::vector<Solution> solutions{solve(problem, {kLimits})};
    problem.known_schedule = solutions.front().schedule;
    solutions.push_back(solve(problem, {.limits = kLimits, .gecode_only = true}));
    if (kRegisterSearch.technique.applies_to(problem) && !ListState(problem).stuck() &&
        problem.size() < 17)
      solutions.push_back(solve_with(kRegisterSearch, problem));
    for (const Solution& solution : solutions) {
      if (!solution.schedule.empty())
        checked_result(c.block, c.machine, problem, solution.schedule);
      for (const Solution& other : solutions) REQUIRE((solution.lower_bound <= other.cost));
    }
  }
}

TEST_CASE("under side constraints a heuristic gives a valid schedule or says unknown") {
  int found = 0;
  int feasible = 0;
  for (unsigned seed = 0; seed < 210; ++seed) {
    const Case c = constrained_case(seed, {.fewest = 2, .most = 7, .pin_chance = 0.25});
    const std::optional<double> optimum = exhaustive_optimum(c.block, c.machine);
    for (const Heuristic& heuristic : builtin_heuristics()) {
      INFO(seed, heuristic.name, as_files(c));
      const Result result = schedule_block(c.block, c.machine, heuristic, {{kNoTimeLimit, 100}});
      REQUIRE(result.status == (result.cost ? Status::kFeasible : Status::kUnknown));
      if (result.cost) REQUIRE(*result.cost >= optimum.value());
      found += result.cost ? 1 : 0;
      feasible += optimum ? 1 : 0;
    }
  }
  CHECK(found > 0.8 * feasible);
}

TEST_CASE(
    "list heuristics never fail with the source order's registers, and pressure needs no more") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    Case c = with_side_constraints(random_case(seed, {.fewest = 5, .most = 40}), seed,
                                   {.registers = true});
    c.machine.registers.clear();
    const Problem problem = make_problem(c.block, c.machine);
    Schedule far_apart(c.block.instructions.size());
    for (Index place = 0; place < count_of(far_apart); ++place)
      far_apart[problem.graph.order()[place]] = 10 * place + 1;
    const std::vector<RegisterCount> peaks = check(c.block, c.machine, far_apart).pressure;
    INFO(seed, as_files(c));
    const Result watched = schedule_block(c.block, c.machine, builtin_heuristic("pressure"));
    c.machine.registers = peaks;
    REQUIRE(check(c.block, c.machine, watched.cycles).broken_rule == "");
    for (const char* name : {"pressure", "dhasy", "critical-path", "balance", "learned"})
      REQUIRE(schedule_block(c.block, c.machine, builtin_heuristic(name)).status ==
              Status::kFeasible);
  }
}

TEST_CASE(
    "a trade-off has each peak's least cost, from the least peak to where the cost stops falling") {
  int steps = 0;
  for (unsigned seed = 0; seed < 140; ++seed) {
    Case c = constrained_case(seed, {.fewest = 4, .most = 7, .pin_chance = 0.1});
    INFO(seed, as_files(c));
    const Result result = solve_with_tradeoff(c.block, c.machine, "a", {kNoLimits});
    require_result(result, exhaustive_optimum(c.block, c.machine));
    std::erase_if(c.machine.registers, [](const RegisterCount& it) { return it.file == "a"; });
    const std::optional<double> best = exhaustive_optimum(c.block, c.machine);
    std::vector<std::pair<int, double>> expected;
    c.machine.registers.push_back({"a", 0});
    for (int& limit = c.machine.registers.back().count;
         best && (expected.empty() || expected.back().second != best); ++limit) {
      if (const auto cost = exhaustive_optimum(c.block, c.machine))
        expected.emplace_back(limit, *cost);
    }
    std::vector<std::pair<int, double>> found;
    for (const TradeoffStep& step : result.tradeoff.value().steps)
      found.emplace_back(step.registers, step.cost);
    REQUIRE(result.tradeoff->proved);
    REQUIRE(found == expected);
    steps += found.size() > 1 ? 1 : 0;
  }
  CHECK(steps > 3);
}

TEST_CASE("under side constraints labels and regrets equal an exhaustive search") {
  int refuted = 0;
  for (unsigned seed = 0; seed < 700; ++seed) {
    const Case c = constrained_case(seed, {.fewest = 2, .most = 6, .pin_chance = 0.2});
    INFO(seed, as_files(c));
    const Labels labels = label_block(c.block, c.machine,
                                      {.solve = {kNoLimits},
                                       .walk = seed % 2 == 0 ? Walk::kFollow : Walk::kRandomOptimal,
                                       .regret = true});
    const Problem problem = make_problem(c.block, c.machine);
    ListState state(problem);
    const auto optimum_with = [&](Partial partial) {
      Block block = c.block;
      partial.cycles.resize(block.instructions.size());
      block.partial = std::move(partial);
      return exhaustive_optimum(block, c.machine).value_or(INFINITY);
    };
    for (const Step& step : labels.steps) {
      const double best = optimum_with(state.partial());
      REQUIRE(step.decided());
      for (const Index i : step.optimal) REQUIRE(optimum_with(partial_after(state, i)) == best);
      for (Index k = 0; k < count_of(step.non_optimal); ++k, ++refuted) {
        const double cost = optimum_with(partial_after(state, step.non_optimal[k]));
        REQUIRE(cost > best);
        REQUIRE(
            (cost == step.regrets[k] || best + step.regrets[k].value() == doctest::Approx(cost)));
      }
      REQUIRE((optimum_with(partial_after(state, {})) == best) == (step.wait == Label::kOptimal));
      step.chosen ? state.issue(*step.chosen) : state.wait();
    }
  }
  CHECK(refuted > 50);
}

}  // namespace
}  // namespace supersched::testing
