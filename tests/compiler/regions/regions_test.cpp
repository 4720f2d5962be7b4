#include "compiler/regions/regions.hpp"

#include <algorithm>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "compiler/regions/function_file.hpp"
#include "compiler/regions/scheduled_code.hpp"
#include "formats/builtin_machines.hpp"
#include "models/input_error.hpp"

namespace supersched::testing {
namespace {

using Shapes = std::vector<std::vector<Index>>;

const Machine& eight_cons() { return *find_builtin_machine("eight-cons"); }

/// Each block runs `count` times, and holds only a branch.
Function flow_of(const std::vector<std::pair<double, std::vector<Successor>>>& blocks) {
  Function function;
  for (const auto& [count, successors] : blocks) {
    function.blocks.push_back({count, successors, {{.instruction = {.class_name = "branch"}}}});
  }
  return function;
}

Shapes shapes_of(const Function& function, const RegionKind& kind) {
  Shapes shapes;
  for (const Region& region : form_function(function, kind, eight_cons()).regions) {
    std::vector<Index>& blocks = shapes.emplace_back();
    for (const RegionNode& node : region.nodes) blocks.push_back(node.block);
  }
  return shapes;
}

Function diamond() {
  return flow_of({{100, {{1, 0.25}, {2, 0.75}}}, {25, {{3, 1}}}, {75, {{3, 1}}}, {100, {}}});
}

/// The treegion of a compare and a branch, with this code on its likelier side. The other side
/// is empty, and r1 is read where they meet.
Block below_a_branch(std::string_view code, const Machine& machine = eight_cons()) {
  const std::string text = fmt::format(R"({{"blocks": [
    {{"count": 4, "successors": [[1, 3], [2, 1]], "instructions": [
      {{"op": "cmp", "class": "integer", "kind": "fmul", "defs": ["c"]}},
      {{"op": "bcc", "class": "branch", "uses": ["c"]}}]}},
    {{"count": 3, "successors": [[3, 1]], "instructions": [{}]}},
    {{"count": 1, "successors": [[3, 1]]}},
    {{"count": 4, "instructions": [{{"class": "branch", "uses": ["r1"]}}]}}]}})",
                                       code);
  return form_function(parse_function({.text = text}, machine), kTreegions, machine).blocks.front();
}

bool waits_for_branch(const Block& block, Index instruction) {
  return std::ranges::count(block.edges, Edge{1, instruction, 1}) == 1;
}

}  // namespace

TEST_CASE("each kind of region cuts a diamond its own way") {
  CHECK(shapes_of(diamond(), kBasicBlocks) == Shapes{{0}, {1}, {2}, {3}});
  CHECK(shapes_of(diamond(), kLinearRegions) == Shapes{{0, 2}, {1}, {3}});
  CHECK(shapes_of(diamond(), kSuperblocks) == Shapes{{0, 2, 4}, {1, 3}});
  CHECK(shapes_of(diamond(), kTreegions) == Shapes{{0, 2, 1}, {3}});
  CHECK(shapes_of(diamond(), kDuplicatedTreegions) == Shapes{{0, 2, 4, 1, 3}});
  CHECK(shapes_of(diamond(), kDominatorPaths) == Shapes{{0, 3}, {1}, {2}});
  CHECK(shapes_of(diamond(), {"tight", Growth::kAll, 1.2}) == shapes_of(diamond(), kTreegions));
}

TEST_CASE("a copied tail takes its share of the count, and exits weigh their paths") {
  const FormedFunction formed = form_function(diamond(), kSuperblocks, eight_cons());
  CHECK(formed.function.blocks[3].count == 25);
  CHECK(formed.function.blocks[4].count == 75);
  const Block& hot = formed.blocks.front();
  CHECK(hot.frequency == 100);
  CHECK(hot.nodes.empty());
  CHECK(hot.instructions[0].exit == 0.25);
  CHECK(hot.instructions[1].exit == 0);
  CHECK(hot.instructions[2].exit == 0.75);
}

TEST_CASE("loops, many-way branches and unreachable blocks are all formed") {
  const Function irreducible =
      flow_of({{1, {{1, 0.5}, {2, 0.5}}}, {9, {{2, 1}}}, {9, {{1, 0.9}, {3, 0.1}}}, {1, {}}});
  CHECK(shapes_of(irreducible, kTreegions) == Shapes{{0}, {1}, {2, 3}});
  const Function many_ways =
      flow_of({{8, {{1, 0.25}, {2, 0.375}, {1, 0.25}, {0, 0.125}}}, {4, {}}, {3, {}}});
  CHECK(shapes_of(many_ways, kTreegions) == Shapes{{0, 1, 2}});
  const Function unreachable = flow_of({{1, {}}, {0, {}}, {0, {{3, 1}}}, {0, {{2, 1}, {1, 0}}}});
  CHECK(shapes_of(unreachable, kTreegions) == Shapes{{0}, {3, 2, 1}});
  CHECK(shapes_of(unreachable, kLinearRegions) == Shapes{{0}, {1}, {3, 2}});
}

TEST_CASE("a region stops growing before it passes the limits of a block") {
  std::vector<std::pair<double, std::vector<Successor>>> chain;
  for (Index b = 1; b < 2500; ++b) chain.push_back({1, {{b, 1}}});
  chain.push_back({1, {}});
  CHECK(shapes_of(flow_of(chain), kTreegions).size() == 3);
}

TEST_CASE("stores, calls and divides are never speculated, and loads only if the machine can") {
  const auto one = [](std::string_view kind) {
    return fmt::format(R"({{"class": "memory", "kind": "{}", "defs": ["x"]}})", kind);
  };
  for (const char* kind : {"store", "call", "div"}) {
    CHECK(waits_for_branch(below_a_branch(one(kind)), 2));
  }
  CHECK_FALSE(waits_for_branch(below_a_branch(one("fdiv")), 2));
  CHECK_FALSE(waits_for_branch(below_a_branch(one("load")), 2));
  CHECK(waits_for_branch(below_a_branch(one("load"), *find_builtin_machine("realistic-4")), 2));
  CHECK(below_a_branch(one("load")).instructions[2].latency == 2);
  CHECK(below_a_branch(one("fdiv")).instructions[2].latency == 9);
}

TEST_CASE("a volatile load waits for a call, even if nothing writes what it reads") {
  const Block block = below_a_branch(R"({"class": "branch", "kind": "call"},
      {"class": "memory", "kind": "load", "alias": "constant", "volatile": true})");
  CHECK(std::ranges::count(block.edges, Edge{2, 3, 1}) == 1);
}

TEST_CASE("a value that is live out is renamed, with a copy, only if the region reads it") {
  constexpr std::string_view kWrite = R"({"class": "memory", "kind": "load", "defs": ["r1"]})";
  CHECK(waits_for_branch(below_a_branch(kWrite), 2));
  const Block renamed = below_a_branch(
      fmt::format(R"({}, {{"class": "integer", "uses": ["r1"], "defs": ["x"]}})", kWrite));
  CHECK_FALSE(waits_for_branch(renamed, 2));
  CHECK(renamed.instructions[4].op == "copy");
  CHECK(waits_for_branch(renamed, 4));
}

TEST_CASE("a dominator path passes over a loop, and never enters one") {
  const Function loop = flow_of({{2, {{1, 0.5}, {3, 0.5}}},
                                 {9, {{2, 1}}},
                                 {9, {{1, 0.9}, {3, 0.1}}},
                                 {2, {}},
                                 {0, {{3, 1}}}});
  CHECK(shapes_of(loop, kDominatorPaths) == Shapes{{0, 3}, {1, 2}, {4}});
}

TEST_CASE("an instruction crosses a gap that neither needs nor spoils it") {
  const auto crosses = [](std::string_view between, std::string_view code, bool gap_may_return,
                          std::string_view on_return = "") {
    const std::string text = fmt::format(R"({{"blocks": [
      {{"count": 4, "successors": [[1, 1], [2, 1]], "instructions": [{{"class": "branch"}}]}},
      {{"count": 2, "successors": [[2, 1], [{}, 1]], "instructions": [{}, {{"class": "branch"}}]}},
      {{"count": 3, "instructions": [{}, {{"class": "branch", "uses": ["x"]}}]}},
      {{"count": 1, "instructions": [{}]}}]}})",
                                         gap_may_return ? 3 : 2, between, code, on_return);
    const Machine& machine = *find_builtin_machine("realistic-4");
    const Block block =
        form_function(parse_function({.text = text}, machine), kDominatorPaths, machine).blocks[0];
    CHECK(block.instructions[0].exit == (gap_may_return ? 0.25 : 0));
    return std::ranges::count(block.edges, Edge{0, 1, 1}) == 0;
  };
  constexpr auto kLoad =
      R"({"class": "memory", "kind": "load", "alias": "a", "defs": ["x"], "uses": ["p"]})";
  constexpr auto kReadsPointer = R"({"class": "integer", "uses": ["p"]})";
  CHECK(crosses(kReadsPointer, kLoad, false));
  CHECK(crosses(R"({"class": "memory", "kind": "store", "alias": "b"})", kLoad, false));
  CHECK_FALSE(crosses(R"({"class": "memory", "kind": "store", "alias": "a"})", kLoad, false));
  CHECK_FALSE(crosses(R"({"class": "integer", "defs": ["p"]})", kLoad, false));
  CHECK_FALSE(crosses(R"({"class": "integer", "uses": ["x"]})", kLoad, false));
  CHECK_FALSE(crosses(kReadsPointer, kLoad, true));
  constexpr auto kWrite = R"({"class": "integer", "defs": ["x"]})";
  CHECK(crosses(kReadsPointer, kWrite, true));
  // The gap's own path may move this second write up into the gap.
  CHECK_FALSE(crosses(kReadsPointer, kWrite, true, kWrite));
}

TEST_CASE("a block's values are those of every live register, in its file") {
  const Function function = parse_function({.text = R"({"files": {"float": ["f", "g"]}, "blocks": [
    {"count": 4, "successors": [[1, 3], [2, 1]], "instructions": [
      {"class": "memory", "kind": "load", "defs": ["f"], "uses": ["p"]},
      {"class": "branch", "uses": ["p"]}]},
    {"count": 3, "successors": [[3, 1]], "instructions": [
      {"class": "float", "defs": ["g"], "uses": ["f", "f"]},
      {"class": "branch", "kind": "call", "defs": ["result", "clobbered"], "uses": ["g"]}]},
    {"count": 1, "successors": [[3, 1]], "instructions": [
      {"class": "integer", "defs": ["result"], "uses": ["f"]}]},
    {"count": 4, "instructions": [{"class": "branch", "uses": ["result", "passing"]}]}]})"},
                                           eight_cons());
  CHECK(form_function(function, kLinearRegions, eight_cons()).blocks[0].values ==
        std::vector<Value>{{"int", {}, {0, 1}},
                           {"int", {}, {1}, true},
                           {"float", 0, {1, 2}},
                           {"float", 2, {3}},
                           {"int", 3, {}, true}});
  // Both arms are in the gap, which reads `f` and makes `result`.
  CHECK(form_function(function, kDominatorPaths, eight_cons()).blocks[0].values ==
        std::vector<Value>{
            {"int", {}, {0, 1}}, {"int", {}, {2}}, {"float", 0, {1}}, {"int", 1, {2}}});
}

TEST_CASE("a region with no schedule is refused, and not left empty") {
  Region region = form_function(diamond(), kBasicBlocks, eight_cons()).regions[2];
  CHECK_THROWS_WITH_AS(apply_schedule(region, {}), doctest::Contains("block 2: no schedule"),
                       InputError);
}

TEST_CASE("a malformed function is refused by block and cause") {
  const auto refused = [](std::string_view second_block, const char* cause) {
    const std::string text = fmt::format(R"({{"blocks": [{{"count": 1}}, {}]}})", second_block);
    CHECK_THROWS_WITH_AS(parse_function({.text = text}, eight_cons()), doctest::Contains(cause),
                         InputError);
  };
  refused(R"({"count": 1, "successors": [[2, 1]]})", "block 1: successor 2 does not exist");
  refused(R"({"count": 1, "successors": [[0, 1], [1, 1]]})", "block 1: it has several successors");
  refused(R"({"count": 1, "successors": [0]})", "pairs of block and probability");
  refused(R"({"count": 1, "successors": [[0, -1]]})", "block 1: \"successors\"");
  refused(R"({"count": 1, "successors": [[0, 0.8], [1, 0.8]]})", "block 1: its successors' prob");
  refused(R"({"count": 1, "successors": [[0, 1], [1, 1]], "instructions": [{"class": "memory"}]})",
          "does not end in a branch");
  refused(R"({"count": -1})", "block 1: \"count\"");
  refused(R"({"count": 1, "instructions": [{"class": "vector"}]})",
          "block 1: instruction 0: unknown class");
  refused(R"({"count": 1, "instructions": [{"class": "memory", "kind": "lod"}]})", "load, store");
  refused(R"({"count": 1, "instructions": [{"class": "memory", "kind": "store",
              "alias": "constant"}]})",
          "never written");
}

}  // namespace supersched::testing
