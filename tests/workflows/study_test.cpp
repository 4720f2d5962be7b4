#include <doctest/doctest.h>

#include "tests/support/random_trees.hpp"
#include "workflows/exit_policy.hpp"
#include "workflows/reports/profile_error.hpp"
#include "workflows/reports/schedule_memo.hpp"

namespace supersched::testing {
namespace {

Block block_of_exits(const std::vector<double>& weights) {
  Block block;
  for (const double w : weights) block.instructions.push_back({.class_name = "branch", .exit = w});
  return block;
}

std::vector<double> exit_weights(const Block& block) {
  std::vector<double> weights;
  weights.reserve(block.instructions.size());
  for (const Instruction& i : block.instructions) weights.push_back(i.exit.value_or(-1));
  return weights;
}

/// How often a measurement gives `wanted`.
double share_measured(const ProfileError& error, double chance, double wanted) {
  constexpr int kDraws = 20'000;
  Draw random(1);
  int hits = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    hits += error.measure(chance, 1, random) == wanted ? 1 : 0;
  }
  return static_cast<double>(hits) / kDraws;
}

}  // namespace

TEST_CASE("a fixed policy gives the weights of Chase et al.'s example 2") {
  Block block = block_of_exits({7, 0, 1});
  apply_exit_policy(block, 50);
  CHECK(exit_weights(block) == std::vector{0.5, 0.25, 0.25});
  apply_exit_policy(block, 0);
  CHECK(exit_weights(block) == std::vector{0.0, 0.0, 1.0});
}

TEST_CASE("a fixed policy shares a treegion's forks evenly") {
  Block block = block_of_exits({1, 1, 1, 1});
  block.nodes = {{{}, 0}, {0, 1}, {1, 2}, {1, 3}};
  apply_exit_policy(block, 25);
  CHECK(exit_weights(block) == std::vector{0.25, 0.0, 0.375, 0.375});
}

TEST_CASE("an exit's chance is of being taken once it is reached") {
  CHECK(side_exit_chances(block_of_exits({2, 3, 3})) == std::vector{0.25, 0.5});
  CHECK(side_exit_chances(block_of_exits({5, 0, 0})) == std::vector{1.0, 0.0});
}

TEST_CASE("a treegion's branches are changed one by one") {
  const auto reversed = [](Block block) {
    change_branch_chances(block, [](double chance) { return 1 - chance; });
    return exit_weights(block);
  };
  // A side exit of a quarter, and then a fork of a quarter to three quarters.
  Block block = block_of_exits({4, 0, 3, 9});
  block.nodes = {{{}, 0}, {0, 1}, {1, 2}, {1, 3}};
  for (Index i = 0; i < 4; ++i) block.instructions[i].node = i;
  CHECK(reversed(block) == std::vector{0.75, 0.0, 0.1875, 0.0625});

  // A branch that was never taken may be, but a marker is no branch.
  block.instructions[0].exit = 0;
  CHECK(reversed(block) == std::vector{1.0, 0.0, 0.0, 0.0});
  block.instructions[0].marker = true;
  CHECK(reversed(block) == std::vector{0.0, 0.0, 0.75, 0.25});

  block.nodes[3].parent = 2;
  block.instructions[0] = {.exit = 4};
  Block superblock = block;
  superblock.nodes.clear();
  CHECK(reversed(block) == reversed(superblock));
}

TEST_CASE("a treegion keeps its weights if its branches keep their chances") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    const Block block = random_tree(seed, {.most = 20}).block;
    Block changed = block;
    change_branch_chances(changed, std::identity{});
    double total = 0;
    for (const Instruction& it : block.instructions) total += it.exit.value_or(0);
    for (const TreeNode& node : block.nodes) {
      CHECK(changed.instructions[node.end].exit.value_or(-1) ==
            doctest::Approx(block.instructions[node.end].exit.value_or(0) / total));
    }
  }
}

TEST_CASE("profile error picks a branch by its mass at the true percentage") {
  // At 50% the masses are 1, 1/4 and 0. The second branch gives 10% in three draws out of four.
  const ProfileError error({{50}, {50, 10, 10, 10}, {90}});
  CHECK(share_measured(error, 0.5, 0.1) == doctest::Approx(0.2 * 0.75).epsilon(0.01));
  CHECK(share_measured(error, 0.5, 0.9) == 0);
  CHECK(share_measured(error, 0.8, 0.9) == 1);
}

TEST_CASE("profile error from many inputs averages one branch's samples") {
  const ProfileError error({{0, 100}});
  Draw random(1);
  CHECK(error.measure(0, 10'000, random) == doctest::Approx(0.5).epsilon(0.02));
}

TEST_CASE("identical problems are solved once") {
  ScheduleMemo memo;
  int solves = 0;
  const auto ask = [&](Block block, Index machine) {
    memo.turn_to(block, machine);
    memo.results_for(block, [&](const Block&) { return ScheduleMemo::Results(++solves); });
    return solves;
  };
  Block twin = block_of_exits({0.25, 0.75});
  twin.name = "twin";
  twin.frequency = 9;
  CHECK(ask(block_of_exits({1, 3}), 0) == 1);
  CHECK(ask(twin, 0) == 1);
  CHECK(ask(twin, 1) == 2);
  CHECK(ask(block_of_exits({1, 2}), 0) == 3);
  twin.edges.push_back({0, 1, 2});
  CHECK(ask(twin, 0) == 4);
}

}  // namespace supersched::testing
