#include <future>
#include <random>

#include <doctest/doctest.h>

#include "library/supersched.hpp"
#include "tests/support/random_trees.hpp"
#include "tests/support/reference_walk.hpp"

namespace supersched::testing {
namespace {

constexpr Limits kNoLimit{.seconds = kNoTimeLimit};
constexpr SideShape kAllSideConstraints{true, true, true};

std::vector<Choice> choices_in(const Environment& environment) {
  std::vector<Choice> choices(environment.ready().begin(), environment.ready().end());
  if (environment.can_wait()) choices.emplace_back();
  return choices;
}

Choice first_ready(Environment& environment) { return environment.ready().front(); }

Choice first_optimal(Environment& environment) {
  const std::vector<Label> labels = environment.labels(kNoLimit);
  const auto found = std::ranges::find(labels, Label::kOptimal);
  return found == labels.end() ? Choice{} : environment.ready()[found - labels.begin()];
}

void check_answers(Environment& environment, const ReferenceWalk& walk, const Limits& limits) {
  const double optimum = walk.optimum();
  const bool must_decide = limits.work == kNoWorkLimit;
  for (const Choice choice : choices_in(environment)) {
    const double regret = optimum == kNoSchedule ? kNoSchedule : walk.regret(choice);
    const Label label = environment.label(choice, limits);
    if (must_decide || label != Label::kUnknown)
      CHECK(label == (regret < 1e-13 ? Label::kOptimal : Label::kNonOptimal));
    if (const Regret found = environment.regret(choice, limits); found || must_decide)
      check_regret(found, regret);
  }
  if (const auto found = environment.optimum(limits); found || must_decide) CHECK(found == optimum);
}

/// Grows a random tree of copies, mistakes included, and goes back and forth among its branches.
/// Some states are never asked about, and some first with too little work.
void check_search(const Case& c, unsigned seed, bool has_side_constraints = false) {
  INFO(describe(c));
  std::minstd_rand random(seed + 1);
  std::vector<std::pair<Environment, ReferenceWalk>> open;
  open.emplace_back(Environment(c.block, c.machine, {.guarded = seed % 2 == 1}),
                    ReferenceWalk(c, has_side_constraints));
  for (int turn = 0; turn < 12; ++turn) {
    std::swap(open[random() % open.size()], open.back());
    if (open.back().first.done()) continue;
    if (random() % 4 == 0) open.push_back(open.back());
    auto& [environment, walk] = open.back();
    walk.start_step(environment.cycle());
    if (random() % 4 == 0) check_answers(environment, walk, {kNoTimeLimit, random() % 2});
    if (random() % 2 == 0) check_answers(environment, walk, kNoLimit);
    const std::vector<Choice> choices = choices_in(environment);
    const Choice choice = choices[random() % choices.size()];
    environment.step(choice);
    walk.take(choice);
    if (const auto cost = environment.cost()) CHECK(cost == walk.optimum());
  }
}

}  // namespace

TEST_CASE("an environment and its copies answer as brute force does") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    check_search(random_case(seed, {.most = 6, .pin_chance = 0.3}), seed);
    check_search(random_pipeline(seed, {.most = 5}), seed);
  }
}

TEST_CASE("an environment answers as an exhaustive search does under side constraints") {
  for (unsigned seed = 0; seed < 90; ++seed) {
    const SideShape shape{seed % 3 == 0, seed % 3 == 1, seed % 3 == 2};
    check_search(with_side_constraints(random_case(seed, {.most = 5}), seed, shape), seed, true);
  }
}

TEST_CASE("a policy that follows the labels is optimal, and one that takes advice is its adviser") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Case c = seed % 3 == 0 ? random_pipeline(seed, {.fewest = 6, .most = 12})
                                 : random_case(seed, {.fewest = 10, .most = 18});
    CHECK(schedule(c.block, c.machine, first_optimal).cost ==
          solve(c.block, c.machine, kNoLimit).cost);
    for (const char* const name : {"dhasy", "balance", "russell-superblock"}) {
      CHECK(schedule(c.block, c.machine, [&](Environment& it) {
              return it.suggest(name);
            }).cycles == schedule(c.block, c.machine, name).cycles);
    }
    const auto first_pass = [](Environment& it) { return it.suggest("learned"); };
    CHECK(schedule(c.block, c.machine, first_pass).cost >=
          schedule(c.block, c.machine, "learned").cost);
  }
}

TEST_CASE("a policy is guarded as the built-in heuristics are, and runs on treegions") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Case c = seed % 2 == 0
                       ? random_tree(seed)
                       : with_side_constraints(random_case(seed), seed, kAllSideConstraints);
    CHECK(schedule(c.block, c.machine, first_ready).cycles ==
          schedule(c.block, c.machine, "source-order").cycles);
  }
}

TEST_CASE("a state has the same features whatever its copies have looked at") {
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Case c = random_case(seed, {.fewest = 8, .most = 16});
    Environment alone(c.block, c.machine);
    for (Environment shared(c.block, c.machine); !shared.done();) {
      Environment other = shared;
      other.step(other.ready().back());
      CHECK(other.features().size() == other.ready().size() * Environment::feature_names().size());
      REQUIRE(shared.features() == alone.features());
      alone.step(first_ready(alone));
      shared.step(first_ready(shared));
    }
  }
}

TEST_CASE("copies on several threads get the answers that one gets") {
  const Case c = random_case(3, {.fewest = 14, .most = 14});
  Environment root(c.block, c.machine);
  root.labels(kNoLimit);
  const auto walk = [](Environment environment) {
    std::vector<std::pair<std::vector<Regret>, std::vector<double>>> answers;
    for (; !environment.done(); environment.step(environment.ready().back()))
      answers.emplace_back(environment.regrets(kNoLimit), environment.features());
    return answers;
  };
  auto first = std::async(std::launch::async, walk, root);
  auto second = std::async(std::launch::async, walk, std::move(root));
  const auto alone = walk(Environment(c.block, c.machine));
  CHECK(first.get() == alone);
  CHECK(second.get() == alone);
}

TEST_CASE("compare counts a policy's misses as it does a built-in heuristic's") {
  std::vector<Block> blocks;
  for (int load = 0; load < 3; ++load) {
    Block& block = blocks.emplace_back();
    block.instructions.assign(3, {"memory"});
    block.instructions.push_back({.class_name = "branch", .exit = 1});
    block.edges = {{load, 3, 5}};
  }
  const std::vector<Scheduler> schedulers{{"mine", first_ready}, {"source-order"}, {"dhasy"}};
  const CompareReport report = compare(blocks, find_machine("ideal-1"), schedulers);
  REQUIRE(report.scores.size() == 4);
  CHECK(report.scores[0].non_optimal == 2);
  CHECK(report.scores[0].cycles_lost == 3);
  CHECK(report.scores[1].cycles_lost == 3);
  CHECK(report.scores[2].optimal == 3);
  CHECK(report.scores[3].name == "exact");
  CHECK_THROWS_AS(compare({}, find_machine("ideal-1")), InputError);
}

TEST_CASE("compare runs sweany-beaty only when it is named") {
  const std::vector<Block> blocks{{.instructions = {{.class_name = "integer"}}}};
  const auto runs = [&](const std::string& name, const std::vector<Scheduler>& schedulers) {
    const CompareReport report = compare(blocks, find_machine("ideal-1"), schedulers);
    return std::ranges::count(report.scores, name, &SchedulerScore::name) == 1;
  };
  CHECK(runs("russell-g-star", {}));
  CHECK(runs("russell-hedge", {}));
  CHECK_FALSE(runs("sweany-beaty", {}));
  CHECK(runs("sweany-beaty", {{.name = "sweany-beaty"}}));
}

}  // namespace supersched::testing
