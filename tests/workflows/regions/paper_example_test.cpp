// Figure 3 of Banerjia, Havanki and Conte, on two universal units with unit latencies.
//
// Figure 2, the graph, is lost from our copy, so it is rebuilt from the code in Figure 3(a). It is
// assumed that:
// - bb1 branches to bb2 or bb3, and bb3 to bb5 or bb4; bb1, bb3, bb4 is the preferred path.
// - `r1 = st(r4)` stores r4 at r1, and belongs to bb1, since a store cannot be speculated.
// - Loads and divides cannot trap, since the figure speculates both.
// - r1 is live after bb2 (the figure repairs it), r2 after bb5 (it stays below its branch), and r7
//   after bb4. The figure speculates the other results without a copy, so they are dead there.
#include <algorithm>

#include <doctest/doctest.h>

#include "compiler/regions/function_file.hpp"
#include "compiler/regions/regions.hpp"
#include "formats/model_file.hpp"
#include "solver/schedule_block.hpp"
#include "solver/solve_block.hpp"

namespace supersched::testing {
namespace {

// Block 5 stands for the rest of the program, and makes blocks 6 to 8 merge points.
constexpr std::string_view kFigure3 = R"({"name": "figure3", "blocks": [
  {"count": 100, "successors": [[1, 0.2], [2, 0.8]], "instructions": [
    {"op": "add", "class": "any", "defs": ["r1"], "uses": ["r2", "r3"]},
    {"op": "ld", "class": "any", "kind": "load", "defs": ["r5"], "uses": ["r1"]},
    {"op": "st", "class": "any", "kind": "store", "uses": ["r1", "r4"]},
    {"op": "blt", "class": "any", "uses": ["r5", "r2"]}]},
  {"count": 20, "successors": [[6, 1]], "instructions": [
    {"op": "div", "class": "any", "defs": ["r1"], "uses": ["r8", "r19"]},
    {"op": "add", "class": "any", "defs": ["r2"], "uses": ["r5", "r1"]},
    {"op": "goto bb112", "class": "any"}]},
  {"count": 80, "successors": [[3, 0.75], [4, 0.25]], "instructions": [
    {"op": "sub", "class": "any", "defs": ["r6"], "uses": ["r5", "r2"]},
    {"op": "ld", "class": "any", "kind": "load", "defs": ["r8"], "uses": ["r6"]},
    {"op": "mul", "class": "any", "defs": ["r13"], "uses": ["r8", "r9"]},
    {"op": "bne", "class": "any", "uses": ["r13"]}]},
  {"count": 60, "successors": [[7, 1]], "instructions": [
    {"op": "ld", "class": "any", "kind": "load", "defs": ["r7"], "uses": ["r13"]},
    {"op": "goto bb232", "class": "any"}]},
  {"count": 20, "successors": [[8, 1]], "instructions": [
    {"op": "div", "class": "any", "defs": ["r13"], "uses": ["r8", "r9"]},
    {"op": "sub", "class": "any", "defs": ["r2"], "uses": ["r8", "r5"]},
    {"op": "goto bb239", "class": "any"}]},
  {"count": 0, "successors": [[6, 1], [7, 1], [8, 1]], "instructions": [{"class": "any"}]},
  {"count": 20, "instructions": [{"class": "any", "uses": ["r1"]}]},
  {"count": 60, "instructions": [{"class": "any", "uses": ["r7"]}]},
  {"count": 20, "instructions": [{"class": "any", "uses": ["r2"]}]}]})";

Machine two_universal_units() {
  return {.name = "two",
          .issue_width = 2,
          .units = {{"any", 2}},
          .classes = {{"any", 0}},
          .speculate_loads = true};
}

Block figure3_region(const RegionKind& kind, const std::string& name) {
  const Machine machine = two_universal_units();
  const std::vector<Block> blocks =
      form_function(parse_function({.text = kFigure3}, machine), kind, machine).blocks;
  const auto found = std::ranges::find(blocks, "figure3:" + name, &Block::name);
  REQUIRE(found != blocks.end());
  return *found;
}

Cycle cycle_of(const std::string& op, const Block& block, const std::string& heuristic) {
  const Result result = schedule_block(block, two_universal_units(), find_heuristic(heuristic));
  return result.cycles.at(std::ranges::find(block.instructions, op, &Instruction::op) -
                          block.instructions.begin());
}

}  // namespace

TEST_CASE("in the paper's example the path through bb5 gains a cycle, and the preferred none") {
  const Block preferred = figure3_region(kLinearRegions, "bb0");
  const Block off_path = figure3_region(kLinearRegions, "bb4");
  CHECK(cycle_of("goto bb232", preferred, "successive-retirement") == 7);
  CHECK(cycle_of("bne", preferred, "successive-retirement") +
            cycle_of("goto bb239", off_path, "successive-retirement") ==
        8);

  const Block tree = figure3_region(kTreegions, "bb0");
  CHECK(tree.nodes.size() == 5);
  CHECK(cycle_of("goto bb232", tree, "treegion") == 7);
  CHECK(cycle_of("goto bb239", tree, "treegion") == 7);

  const Result best = solve_block(tree, two_universal_units(), {.limits = {kNoTimeLimit}});
  CHECK(best.status == Status::kOptimal);
  CHECK(best.cost <= schedule_block(tree, two_universal_units(), find_heuristic("treegion")).cost);
}

}  // namespace supersched::testing
