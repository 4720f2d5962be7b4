#include "models/checker.hpp"

#include <doctest/doctest.h>

#include "formats/block_file.hpp"
#include "formats/builtin_machines.hpp"

namespace supersched::testing {
namespace {

Verdict verdict_on(std::string_view json, const Schedule& cycles,
                   const std::vector<Index>& order = {}, std::string_view machine = "realistic-4") {
  return check(parse_block({.text = json}), *find_builtin_machine(machine), cycles, order);
}

constexpr std::string_view kTwoExits = R"({"instructions": [
    {"class": "memory"}, {"class": "branch", "exit": 1}, {"class": "integer"},
    {"class": "integer", "exit": 3}], "edges": [[0, 2, 3]]})";

}  // namespace

TEST_CASE("a superblock costs the weighted mean of its exits' cycles") {
  const Verdict verdict = verdict_on(kTwoExits, {1, 2, 4, 4});
  CHECK(verdict.broken_rule == "");
  CHECK(verdict.cost == (1 * 2 + 3 * 4) / 4.0);
}

TEST_CASE("a basic block costs its last issue plus occupancy") {
  constexpr auto kBlock =
      R"({"instructions": [{"class": "complex", "occupancy": 5}, {"class": "integer"}]})";
  CHECK(verdict_on(kBlock, {1, 2}).cost == 6);
  CHECK(verdict_on(kBlock, {1, 2}, {}, "ideal-4").cost == 3);
}

TEST_CASE("the checker holds a schedule to its edges and exits") {
  CHECK(verdict_on(kTwoExits, {1, 2, 4}).broken_rule == "there are 3 cycles for 4 instructions");
  CHECK(verdict_on(kTwoExits, {0, 2, 4, 4}).broken_rule ==
        "start: instruction 0 issues in cycle 0, before cycle 1");
  CHECK(verdict_on(kTwoExits, {1, 2, 3, 4}).broken_rule ==
        "latency: edge 0 -> 2 needs 3 cycles, but they issue in 1 and 3");
  CHECK(verdict_on(kTwoExits, {1, 5, 4, 4}).broken_rule ==
        "exit order: exit 3 issues before exit 1");
  CHECK(verdict_on(kTwoExits, {1, 2, 5, 4}).broken_rule ==
        "last exit: instruction 2 issues after exit 3");
  CHECK(verdict_on(kTwoExits, {1, 2, 2147483647, 2147483647}).valid());
  CHECK_FALSE(verdict_on(kTwoExits, {2147483647, 2, -2147483647, 4}).valid());
}

TEST_CASE("the checker holds a schedule to its pins") {
  constexpr auto kBlock = R"({"instructions": [{"class": "integer"}, {"class": "integer"}],
                              "partial": {"from": 3, "cycles": [2, null]}})";
  CHECK(verdict_on(kBlock, {2, 3}).valid());
  CHECK(verdict_on(kBlock, {3, 3}).broken_rule ==
        "pin: instruction 0 is pinned to cycle 2 but issues in cycle 3");
  CHECK(verdict_on(kBlock, {2, 2}).broken_rule ==
        "start: instruction 1 issues in cycle 2, before cycle 3");
}

TEST_CASE("the checker counts issue slots and units") {
  constexpr auto kThree =
      R"({"instructions": [{"class": "integer"}, {"class": "memory"}, {"class": "float"}]})";
  CHECK(verdict_on(kThree, {1, 1, 1}).valid());
  CHECK(verdict_on(kThree, {1, 1, 1}, {}, "realistic-2").broken_rule ==
        "issue width: more than 2 issue in cycle 1");
  constexpr auto kDivides =
      R"({"instructions": [{"class": "complex", "occupancy": 3}, {"class": "complex"}]})";
  CHECK(verdict_on(kDivides, {1, 4}).valid());
  CHECK(verdict_on(kDivides, {1, 3}).broken_rule ==
        "unit: more than 1 hold unit \"complex\" in cycle 3");
  CHECK(verdict_on(kDivides, {1, 2}, {}, "ideal-4").valid());
}

TEST_CASE("a serializing instruction is alone in its cycle, and only in that one") {
  constexpr auto kBlock = R"({"instructions": [{"class": "complex", "occupancy": 2},
                              {"class": "memory", "serializing": true, "occupancy": 2}]})";
  CHECK(verdict_on(kBlock, {1, 1}).broken_rule ==
        "serializing: instruction 1 is not alone in cycle 1");
  CHECK(verdict_on(kBlock, {1, 2}).broken_rule ==
        "serializing: instruction 1 is not alone in cycle 2");
  CHECK(verdict_on(kBlock, {1, 3}).valid());
  CHECK(verdict_on(kBlock, {2, 1}).valid());
  CHECK(verdict_on(kBlock, {1, 1}, {}, "ideal-4").valid());
}

TEST_CASE("an order lists each instruction once, by cycle and along every edge") {
  const Schedule cycles{1, 1, 4, 4};
  CHECK(verdict_on(kTwoExits, cycles, {1, 0, 2, 3}).valid());
  for (const std::vector<Index>& order :
       {std::vector{0, 1, 2}, {0, 1, 2, 2}, {0, 1, 2, 4}, {-1, 1, 2, 3}}) {
    CHECK(verdict_on(kTwoExits, cycles, order).broken_rule ==
          "order: it must list each instruction once");
  }
  CHECK(verdict_on(kTwoExits, cycles, {0, 2, 1, 3}).broken_rule ==
        "order: instruction 1 is listed after one of a later cycle");
  CHECK(verdict_on(kTwoExits, cycles, {0, 1, 3, 2}).broken_rule ==
        "order: instruction 2 must be listed before 3");
  CHECK(
      verdict_on(
          R"({"instructions": [{"class": "integer"}, {"class": "memory"}], "edges": [[1, 0, 0]]})",
          {1, 1}, {0, 1})
          .broken_rule == "order: instruction 1 must be listed before 0");
}

}  // namespace supersched::testing
