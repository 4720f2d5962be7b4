#include "models/validation.hpp"

#include <cmath>

#include <doctest/doctest.h>

#include "formats/builtin_machines.hpp"
#include "models/problem.hpp"
#include "tests/support/refusal.hpp"

namespace supersched::testing {
namespace {

template <class Change>
std::string refusal_of_block(Change change) {
  Block block{.instructions = {{"integer"}, {"memory"}, {.class_name = "branch", .exit = 1}},
              .edges = {{0, 1, 1}}};
  change(block);
  return refusal_of([&] {
    validate(block);
    make_problem(block, *find_builtin_machine("ideal-2"));
  });
}

template <class Change>
std::string refusal_of_machine(Change change) {
  Machine machine = *find_builtin_machine("ideal-2");
  change(machine);
  return refusal_of([&] { validate(machine); });
}

}  // namespace

TEST_CASE("a bad instruction is named, with the cause") {
  CHECK(refusal_of_block([](Block&) {}) == "accepted");
  CHECK(refusal_of_block([](Block& b) { b = {}; }) ==
        "the number of instructions is 0, but must be from 1 to 20000");
  CHECK(refusal_of_block([](Block& b) { b.instructions[1].latency = -1; }) ==
        "instruction 1: latency is -1, but must be from 0 to 100000");
  CHECK(refusal_of_block([](Block& b) { b.instructions[1].occupancy = 0; }) ==
        "instruction 1: occupancy is 0, but must be from 1 to 100000");
  CHECK(refusal_of_block([](Block& b) { b.instructions[1].class_name = "MEMORY"; }) == "accepted");
  CHECK(refusal_of_block([](Block& b) { b.instructions[1].class_name = "load"; }) ==
        "instruction 1: unknown class \"load\"; machine \"ideal-2\" has integer, complex, memory, "
        "branch, float");
}

TEST_CASE("weights are finite, not negative and not all zero") {
  CHECK(refusal_of_block([](Block& b) { b.instructions[2].exit = 0; }) ==
        "all exit weights are zero");
  CHECK(refusal_of_block([](Block& b) { b.instructions[2].exit = -2; }) ==
        "instruction 2: exit weight is -2, but must be finite and not negative");
  CHECK(refusal_of_block([](Block& b) { b.frequency = NAN; }) ==
        "frequency is nan, but must be finite and not negative");
}

TEST_CASE("weights become whole numbers of at most twelve digits") {
  const auto weights = [](double a, double b) {
    const std::vector<Exit> exits = exits_of({.instructions = {{.exit = a}, {.exit = b}}});
    return std::pair<Weight, Weight>(exits[0].weight, exits[1].weight);
  };
  using Pair = std::pair<Weight, Weight>;
  CHECK(weights(3, 1e12) == Pair(3, 1'000'000'000'000));
  CHECK(weights(0.3, 0.7) == Pair(300'000'000'000, 700'000'000'000));
  CHECK(weights(1e-30, 0.001) == Pair(1, 100'000'000'000));
  CHECK(weights(0, 1e300) == Pair(0, 100'000'000'000));
}

TEST_CASE("a bad edge is named, and so are the instructions of a cycle") {
  CHECK(refusal_of_block([](Block& b) { b.edges[0].to = 3; }) ==
        "edge 0: index out of range: it is 3, but must be from 0 to 2");
  CHECK(refusal_of_block([](Block& b) { b.edges[0].latency = 100001; }) ==
        "edge 0: latency is 100001, but must be from 0 to 100000");
  const auto cycle_with = [](Edge edge) {
    return refusal_of_block([&](Block& b) { b.edges.push_back(edge); });
  };
  CHECK(cycle_with({1, 0, 0}).find("0 -> 1 -> 0") != std::string::npos);
  CHECK(cycle_with({1, 1, 0}).find("1 -> 1") != std::string::npos);
  CHECK(cycle_with({2, 0, 0}).find("exit") != std::string::npos);
}

TEST_CASE("pins fit the block, and no block is too long for the arithmetic") {
  CHECK(refusal_of_block([](Block& b) { b.partial.cycles = {1}; }) ==
        "partial has 1 cycles for 3 instructions");
  CHECK(refusal_of_block([](Block& b) { b.partial.from = 0; }) ==
        "partial: from is 0, but must be from 1 to 2000000");
  CHECK(refusal_of_block([](Block& b) {
          b.instructions.resize(23, {"integer", 1, 100000});
        }) ==
        "the block's length in cycles, one instruction after another, is 2000004, but must be from "
        "0 to 2000000");
}

TEST_CASE("a bad machine is refused with the cause") {
  CHECK(refusal_of_machine([](Machine&) {}) == "accepted");
  CHECK(refusal_of_machine([](Machine& m) { m.issue_width = 0; }) ==
        "issue_width is 0, but must be from 1 to 1000");
  CHECK(refusal_of_machine([](Machine& m) { m.units[1].count = 0; }) ==
        "the count of unit \"float\" is 0, but must be from 1 to 1000");
  CHECK(refusal_of_machine([](Machine& m) { m.classes.clear(); }) == "the machine has no classes");
  CHECK(refusal_of_machine([](Machine& m) { m.classes[0].unit = 2; }) ==
        "class \"integer\": unit is 2, but must be from 0 to 1");
}

}  // namespace supersched::testing
