// The Gecode model alone, with no bound or first schedule to hide a fault.
#include "cp/model_search.hpp"
#include "cp/techniques.hpp"
#include "tests/support/random_pipelines.hpp"
#include "tests/support/random_trees.hpp"
#include "tests/support/small_cases.hpp"

namespace supersched::testing {
namespace {

/// The model as it is, and with each of our own parts in turn replaced by Gecode's.
std::vector<std::string> replaced_parts(unsigned seed) {
  const std::array parts{cp::kLatencySweep, cp::kHallIntervals, cp::kClauseLearning,
                         cp::kConflictOrdering};
  const std::size_t k = seed % (2 * parts.size());
  return k < parts.size() ? std::vector{std::string(parts[k].name)} : std::vector<std::string>{};
}

void require_exact_model(const Case& c, unsigned seed, std::optional<double> optimum) {
  const Problem problem = make_problem(c.block, c.machine);
  const std::vector<std::string> off = replaced_parts(seed);
  require_optimum(c, problem, solve_with(kGecode, problem, {off}), optimum);
}

}  // namespace

TEST_CASE("the model agrees with brute force, pins included") {
  for (unsigned seed = 0; seed < 2000; ++seed) {
    const Case c = random_case(seed, {.fewest = 3, .most = 7, .pin_chance = 0.4});
    INFO(describe(c));
    require_exact_model(c, seed, brute_force_optimum(c.block, c.machine));
  }
}

TEST_CASE("the model agrees with brute force on treegions") {
  for (unsigned seed = 0; seed < 400; ++seed) {
    const Case c = random_tree(seed, {.fewest = 4, .most = 7, .pin_chance = 0.25});
    INFO(describe_tree(c));
    require_exact_model(c, seed, brute_force_tree_optimum(c.block, c.machine));
  }
}

TEST_CASE("the model agrees with brute force on pipelines") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Case c = random_pipeline(seed, {.fewest = 2, .most = seed % 8 < 4 ? 4 : 5});
    INFO(c.block.name);
    require_exact_model(c, seed, brute_force_pipeline_optimum(c.block, c.machine));
  }
}

TEST_CASE("learned nogoods lose no optimum, whatever order the questions come in") {
  const std::vector<std::string> no_learning{std::string(cp::kClauseLearning.name)};
  std::uint64_t nodes = 0;
  constexpr unsigned kSeeds = 200;
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    const CaseShape shape{.fewest = 9, .most = 13, .pin_chance = 0.2};
    const Case c = seed % 2 == 0 ? random_unrolled_case(seed, shape) : random_case(seed, shape);
    INFO(describe(c));
    Problem problem = make_problem(c.block, c.machine);
    const Solution plain = solve_with(kGecode, problem, {no_learning});
    if (plain.schedule.empty()) continue;
    problem.known_schedule = plain.schedule;
    Budget budget(kNoLimits);
    const BoundedProblem bounded = BoundedProblem::as_given(problem);
    const std::unique_ptr<Prover> prover = kGecode.make(bounded, {}, budget);
    // What is learned below a tight limit is not true below a looser one.
    for (const Cost cost : {plain.cost * 9 / 10, plain.cost * 2, plain.cost, plain.cost + 1}) {
      const Finding finding = prover->find_below(cost, Slice(budget));
      REQUIRE(finding.schedule.empty() == (cost <= plain.cost));
      REQUIRE((finding.bound <= plain.cost));
      if (!finding.schedule.empty()) require_valid(c, problem, finding.schedule);
    }
    nodes += prover->nodes();
  }
  CHECK(nodes > 20 * kSeeds);
}

}  // namespace supersched::testing
