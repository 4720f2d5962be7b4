#include "compiler/assembly/code_regions.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "compiler/assembly/control_flow.hpp"
#include "compiler/assembly/region_block.hpp"
#include "compiler/regions/region.hpp"
#include "models/input_error.hpp"

namespace supersched::assembly {
namespace {

/// Little crosses a branch after register allocation, so a long superblock gains nothing.
constexpr Index kLongestExtended = 64;
constexpr Index kMostSideExits = 7;
/// A function of this many instructions may use all the reach of AArch64's tbz, which a move past
/// one would overstep.
constexpr Index kTestBranchReach = 7000;

bool may_overstep_reach(const Function& function) {
  return function.operation_count() > kTestBranchReach &&
         std::ranges::any_of(function.blocks, [](const BasicBlock& block) {
           return !block.operations.empty() && block.operations.back().flow == Flow::kConditional &&
                  block.operations.back().mnemonic().starts_with("tb");
         });
}

bool is_movable(const Listing& listing, const BasicBlock& block) {
  return !block.operations.empty() &&
         listing.statements[block.operations.front().statement].kind == StatementKind::kInstruction;
}

/// What follows a loop must not move into it, where it would run on every trip.
bool leads_on(const AnalysedFunction& analysed, Index block) {
  const BasicBlock& it = analysed.function.blocks[block];
  const Loops& loops = analysed.loops;
  const auto is_header = [&](const Successor& next) {
    return next.block <= block && loops.contains(next.block, block);
  };
  return it.operations.back().flow == Flow::kConditional &&
         loops.innermost[block] == loops.innermost[block + 1] &&
         std::ranges::none_of(it.successors, is_header);
}

void add_regions(const Listing& listing, const FunctionRange& range, bool basic_blocks,
                 std::vector<CodeRegion>& regions) {
  const auto owner = std::make_shared<const AnalysedFunction>(listing, range);
  const std::vector<BasicBlock>& blocks = owner->function.blocks;
  const Index most_exits = basic_blocks || may_overstep_reach(owner->function) ? 0 : kMostSideExits;
  for (Index first = kFirstOwn, last = first; first < count_of(blocks); first = ++last) {
    if (!is_movable(listing, blocks[first])) continue;
    Index size = count_of(blocks[first].operations);
    while (last - first < most_exits && size < kLongestExtended && leads_on(*owner, last) &&
           is_movable(listing, blocks[last + 1])) {
      size += count_of(blocks[++last].operations);
    }
    if (blocks[first].operations.front().statement == blocks[last].operations.back().statement)
      continue;
    lower_to_block(listing, regions.emplace_back(CodeRegion{owner, first, last}));
  }
}

}  // namespace

bool RegionOptions::includes(const FunctionRange& function) const {
  return functions.empty() ||
         std::ranges::find_first_of(functions, function.names) != functions.end();
}

AnalysedFunction::AnalysedFunction(const Listing& listing, const FunctionRange& of)
    : range(&of),
      function(control_flow_of(listing, of)),
      loops(function),
      live_in(find_live_in(function)) {}

bool CodeRegion::is_loop() const {
  const BasicBlock& it = owner->function.blocks[first_block];
  return first_block == last_block && it.operations.back().flow == Flow::kConditional &&
         it.successors.size() == 2 && it.successors.back().block == first_block;
}

int CodeRegion::loop_depth() const {
  int depth = 0;
  const Loops& loops = owner->loops;
  for (Index loop = loops.innermost[first_block]; loop != kNoLoop; loop = loops.outer[loop])
    ++depth;
  return depth;
}

std::vector<CodeRegion> form_regions(const Listing& listing, const std::string& group,
                                     const RegionOptions& options) {
  for (const std::string& name : options.functions) {
    const RegionOptions only{{name}};
    if (std::ranges::none_of(listing.functions,
                             [&](const auto& it) { return only.includes(it); })) {
      throw InputError(
          fmt::format("there is no function {:?}. A function's symbol has `.type` or `.globl`, and "
                      "C++ names are mangled",
                      name));
    }
  }
  std::vector<CodeRegion> regions;
  for (const FunctionRange& range : listing.functions) {
    if (options.includes(range)) add_regions(listing, range, options.basic_blocks, regions);
  }
  std::map<std::string, int> repeats;  // One call of a macro may hold several regions.
  for (CodeRegion& region : regions) {
    std::string& name = region.block.name;
    name = fmt::format("{}:{}", region.owner->function.name,
                       listing.statements[region.statements.front()].line);
    if (const int count = ++repeats[name]; count > 1) name += fmt::format(".{}", count);
    region.block.group = group;
  }
  return regions;
}

}  // namespace supersched::assembly
