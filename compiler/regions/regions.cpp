#include "compiler/regions/regions.hpp"

#include <utility>

#include <fmt/format.h>

#include "compiler/regions/function_file.hpp"
#include "compiler/regions/region_graph.hpp"
#include "compiler/regions/region_values.hpp"
#include "compiler/regions/renaming.hpp"
#include "compiler/regions/tail_duplication.hpp"
#include "formats/json.hpp"
#include "models/graph.hpp"
#include "models/validation.hpp"

namespace supersched {
namespace {

/// The same problem as a plain superblock, which other tools read too.
void flatten_spine(Block& block) {
  block.edges = edges_with_implied(block, exits_of(block));
  block.nodes.clear();
  for (Instruction& instruction : block.instructions) instruction.node = 0;
}

/// On a pipeline nothing can wait for a marker, so one in mid-region takes a slot, as a jump would.
void replace_inner_markers(Block& block, const Machine& machine) {
  for (Index i = 0; i + 1 < count_of(block.instructions); ++i) {
    Instruction& instruction = block.instructions[i];
    if (!std::exchange(instruction.marker, false)) continue;
    instruction.op = "fall-through";
    instruction.class_name = has_class(machine, kSlotClass) ? kSlotClass : machine.classes[0].name;
  }
}

}  // namespace

FormedFunction form_function(Function function, const RegionKind& kind, const Machine& machine) {
  duplicate_tails(function, kind.growth, kind.max_growth);
  const std::vector<RegisterSet> live_in = find_live_in(function);
  const bool by_dominance = kind.growth == Growth::kDominated;
  ValueFinder values(function, live_in);
  FormedFunction formed;
  for (const RegionShape& shape : form_regions(function, kind.growth)) {
    const Index root = shape.front().block;
    Region& region = formed.regions.emplace_back(cut_region(function, live_in, shape));
    if (by_dominance) allow_sinking(region);
    rename_values(region, machine, !by_dominance);
    Block& block = formed.blocks.emplace_back(to_treegion(region, machine.speculate_loads));
    block.name = fmt::format("{}:bb{}", function.name, root);
    block.group = function.group;
    block.frequency = function.blocks[root].count;
    if (kind.growth != Growth::kAll) flatten_spine(block);
    if (machine.in_order) replace_inner_markers(block, machine);
    block.values = values.of(region);
    within("block", root, [&] { validate(block); });
  }
  formed.function = std::move(function);
  return formed;
}

}  // namespace supersched
