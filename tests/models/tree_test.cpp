#include "models/tree.hpp"

#include <doctest/doctest.h>

#include "models/checker.hpp"
#include "models/input_error.hpp"
#include "models/problem.hpp"
#include "models/validation.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_trees.hpp"

namespace supersched::testing {
namespace {

Machine one_unit_machine() { return {"one", 1, {{"any", 1}}, {{"any", 0}}}; }

/// A branch, and on each side of it one instruction and a marker. The second side is likelier.
Block fork_block() {
  return {.instructions = {{.class_name = "any", .exit = 0},
                           {.class_name = "any", .node = 1},
                           {.exit = 1, .node = 1, .marker = true},
                           {.class_name = "any", .node = 2},
                           {.exit = 3, .node = 2, .marker = true}},
          .nodes = {{std::nullopt, 0}, {0, 2}, {0, 4}}};
}

std::string fork_fault(const Schedule& cycles, const std::vector<Index>& order = {},
                       const Block& block = fork_block()) {
  return check(block, one_unit_machine(), cycles, order).broken_rule;
}

}  // namespace

TEST_CASE("paths share resources only above the branch that parts them") {
  CHECK(check(fork_block(), one_unit_machine(), Schedule{1, 2, 2, 2, 2}).cost == 2);
  CHECK(fork_fault({3, 1, 3, 2, 3}) == "");
  CHECK(fork_fault({2, 1, 2, 1, 2}).starts_with("issue width"));
  CHECK(fork_fault({1, 1, 1, 2, 2}).starts_with("issue width"));

  Block blocking = fork_block();
  blocking.instructions[1].occupancy = 3;
  blocking.instructions[0].marker = true;
  CHECK(fork_fault({1, 2, 2, 2, 2}, {}, blocking) == "");
  CHECK(fork_fault({1, 1, 1, 2, 2}, {}, blocking).ends_with("cycle 2 on the path to node 2"));
}

TEST_CASE("the checker holds a treegion to its nodes' ends") {
  CHECK(fork_fault({1, 3, 2, 2, 2}).starts_with("node end"));
  CHECK(fork_fault({3, 1, 2, 2, 3}).starts_with("exit order"));
  CHECK(fork_fault({1, 2, 2, 2, 2}, {0, 3, 4, 1, 2}) == "");
  CHECK(fork_fault({1, 2, 2, 2, 2}, {0, 4, 3, 1, 2}).starts_with("order"));
  CHECK(fork_fault({3, 1, 3, 2, 3}, {1, 3, 2, 0, 4}).starts_with("order"));
}

TEST_CASE("a malformed treegion is refused by cause") {
  Block block = fork_block();
  const auto refused = [&](const char* cause) {
    CHECK_THROWS_WITH_AS(validate(block), doctest::Contains(cause), InputError);
    block = fork_block();
  };
  block.nodes[1].parent = 7;
  refused("node 1: parent is 7");
  block.nodes[1].parent.reset();
  refused("one root");
  block.nodes[1].parent = 1;
  refused("node 1: its parents form a cycle");
  block.nodes[1].end = 9;
  refused("node 1: end is 9");
  block.nodes[1].end = 1;
  refused("needs an exit weight");
  block.nodes[1].end = 4;
  refused("is in node 2");
  block.instructions[1].node = 3;
  refused("instruction 1: node is 3");
  block.instructions[1].exit = 1;
  refused("ends no node");
  block.edges = {{2, 0, 0}};
  refused("no node ends before its parent");
  block.nodes.clear();
  refused("has no nodes");
}

TEST_CASE("a problem lists the likelier path first, and one spine is a superblock") {
  Block block = fork_block();
  const Problem fork = make_problem(block, one_unit_machine());
  CHECK(fork.tree.home == std::vector<Index>{0, 2, 2, 1, 1});
  CHECK(fork.on_path_to(0, 2));
  CHECK_FALSE(fork.on_path_to(1, 4));
  block.nodes[1].parent = 2;
  const Problem spine = make_problem(block, one_unit_machine());
  CHECK_FALSE(spine.has(Rule::kTree));
  CHECK(spine.last_exit() == 2);
}

TEST_CASE("the two brute forces agree on a superblock written as a tree") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Case c = random_case(seed, {.most = 6, .pin_chance = 0.3});
    const std::vector<Exit> exits = exits_of(c.block);
    if (exits.empty()) continue;
    INFO(describe(c));
    Block spine = c.block;
    for (Instruction& instruction : spine.instructions) instruction.node = count_of(exits) - 1;
    for (Index k = 0; k < count_of(exits); ++k) {
      spine.nodes.push_back({k == 0 ? std::nullopt : std::optional(k - 1), exits[k].node});
      spine.instructions[exits[k].node].node = k;
    }
    CHECK(brute_force_tree_optimum(spine, c.machine).value_or(-1) ==
          doctest::Approx(brute_force_optimum(c.block, c.machine).value_or(-1)));
  }
}

}  // namespace supersched::testing
