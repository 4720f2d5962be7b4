#include "solver/label_block.hpp"

#include <algorithm>

#include <doctest/doctest.h>

#include "formats/model_file.hpp"
#include "models/input_error.hpp"
#include "solver/labels/deadlines.hpp"
#include "solver/labels/witness.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_pipelines.hpp"
#include "tests/support/random_trees.hpp"
#include "tests/support/reference_walk.hpp"

namespace supersched::testing {
namespace {

constexpr Limits kUnlimited{.seconds = kNoTimeLimit};

void check_step(const Step& step, const ReferenceWalk& walk, const LabelOptions& options) {
  for (const Index i : step.optimal) CHECK(walk.label(i) == Label::kOptimal);
  for (const Index i : step.non_optimal) CHECK(walk.label(i) == Label::kNonOptimal);
  if (step.wait != Label::kUnknown) CHECK(walk.label(std::nullopt) == step.wait);
  if (options.solve.limits.work == kNoWorkLimit) CHECK(step.decided());
  if (options.walk != Walk::kFollow) CHECK(walk.label(step.chosen) == Label::kOptimal);
  if (!options.regret) return;
  for (Index k = 0; k < count_of(step.non_optimal); ++k) {
    check_regret(step.regrets.at(k), walk.regret(step.non_optimal[k]));
  }
  check_regret(step.wait_regret, walk.regret(std::nullopt));
}

void check_labels(const Case& c, const LabelOptions& options) {
  INFO(describe(c));
  const Labels labels = label_block(c.block, c.machine, options);
  ReferenceWalk walk(c);
  if (labels.status != Status::kOptimal) {
    CHECK(labels.steps.empty());
    if (options.solve.limits.work == kNoWorkLimit) CHECK(walk.optimum() == kNoSchedule);
    return;
  }
  CHECK(labels.cost == walk.optimum());
  const Problem problem = make_problem(c.block, c.machine);
  ListState state(problem);
  for (const Step& step : labels.steps) {
    REQUIRE(step.cycle == state.now());
    CHECK(step.optimal.size() + step.non_optimal.size() + step.unknown.size() ==
          state.ready().size());
    walk.start_step(step.cycle);
    check_step(step, walk, options);
    walk.take(step.chosen);
    step.chosen ? state.issue(*step.chosen) : state.wait();
  }
  CHECK((state.finished() || walk.optimum() == kNoSchedule));
}

Heuristic erratic_heuristic() {
  return {.chooser = [](const Problem&) -> Chooser {
    return [turn = 0U](const ListState&, std::span<const Index> ready) mutable -> Choice {
      return ++turn % 4 == 3 ? Choice{} : ready[turn % ready.size()];
    };
  }};
}

/// Calls `visit` in each state of a walk through one of the optimal schedules.
template <class Visit>
void for_each_optimal_state(const Case& c, Visit visit) {
  const Problem problem = make_problem(c.block, c.machine);
  Schedule best;
  for_each_tight_schedule(c.block, c.machine, [&](const Schedule& cycles) {
    const Schedule all = problem.for_all_nodes(cycles);
    if (best.empty() || problem.cost(all) < problem.cost(best)) best = all;
  });
  ReferenceWalk walk(c);
  for (ListState state(problem); !best.empty() && state.running();) {
    walk.start_step(state.now());
    std::vector<Choice> choices(state.ready().begin(), state.ready().end());
    choices.emplace_back();
    visit(state, best, choices, walk);
    const Choice next = *std::ranges::find_if(
        choices, [&](Choice choice) { return !choice || best[*choice] == state.now(); });
    walk.take(next);
    next ? state.issue(*next) : state.wait();
  }
}

}  // namespace

TEST_CASE("labels equal brute force on every kind of walk") {
  for (unsigned seed = 0; seed < 900; ++seed) {
    check_labels(random_case(seed, {.most = 7, .pin_chance = 0.3}),
                 {.solve = {.limits = kUnlimited, .seed = seed},
                  .walk = static_cast<Walk>(seed % 3),
                  .heuristic = seed % 2 == 0 ? find_heuristic("dhasy") : erratic_heuristic(),
                  .regret = seed % 5 == 0});
  }
}

TEST_CASE("labels equal brute force on in-order pipelines") {
  for (unsigned seed = 0; seed < 400; ++seed) {
    check_labels(
        random_pipeline(seed, {.most = 6}),
        {.solve = {.limits = {.seconds = kNoTimeLimit, .work = seed % 7 == 1 ? 1 : kNoWorkLimit},
                   .seed = seed},
         .walk = static_cast<Walk>(seed % 3),
         .heuristic = seed % 2 == 0 ? find_heuristic("learned") : erratic_heuristic(),
         .regret = seed % 7 == 0});
  }
}

TEST_CASE("a walk that runs out of work has unknown labels, never wrong ones") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    check_labels(random_case(seed, {.fewest = 5, .most = 7}),
                 {.solve = {.limits = {.seconds = kNoTimeLimit, .work = seed % 4}},
                  .walk = static_cast<Walk>(seed % 3)});
  }
}

TEST_CASE("a witness allows only optimal choices, and deadlines refute only the others") {
  int allowed = 0;
  int refuted = 0;
  int total = 0;
  for (unsigned seed = 0; seed < 500; ++seed) {
    const Case c = random_case(seed, {.most = 7, .pin_chance = 0.3});
    INFO(describe(c));
    for_each_optimal_state(c, [&](const ListState& state, const Schedule& best,
                                  const std::vector<Choice>& choices, const ReferenceWalk& walk) {
      Budget budget(kUnlimited);
      Witness witness(state, best, budget);
      Deadlines deadlines(state.problem(), budget);
      deadlines.look_at(state, best, budget);
      for (const Choice choice : choices) {
        const bool yes = witness.allows(state, choice, budget);
        const bool no = deadlines.refute(state, choice);
        CHECK_FALSE((walk.label(choice) == Label::kOptimal ? no : yes));
        allowed += static_cast<int>(yes);
        refuted += static_cast<int>(no);
        ++total;
      }
    });
  }
  CHECK(refuted > total / 10);
  CHECK(allowed + refuted > total * 8 / 10);
}

TEST_CASE("steps limits the walk, and a treegion is refused") {
  const Case c = random_case(1, {.fewest = 6});
  CHECK(label_block(c.block, c.machine, {.steps = 1}).steps.size() == 1);
  const Case tree = random_tree(1);
  CHECK_THROWS_AS(label_block(tree.block, tree.machine), InputError);
}

}  // namespace supersched::testing
