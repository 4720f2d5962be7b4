#include "compiler/function.hpp"

#include <algorithm>

namespace supersched {

std::vector<Successor> BasicBlock::targets() const {
  std::vector<Successor> sorted = successors;
  std::ranges::sort(sorted, {},
                    [](const Successor& s) { return std::pair(s.block, s.probability); });
  std::vector<Successor> merged;
  for (const Successor& next : sorted) {
    if (merged.empty() || merged.back().block != next.block) merged.push_back({next.block, 0});
    merged.back().probability += next.probability;
  }
  return merged;
}

bool BasicBlock::ends_in_branch() const {
  if (operations.empty()) return false;
  // Class names are free, but a last operation with no other effect can only be a jump or return.
  const Operation& last = operations.back();
  return successors.size() > 1 || last.transfers_control() || last.flow == Flow::kConditional ||
         (last.kind == OperationKind::kPlain && last.defs.empty());
}

std::int64_t Function::operation_count() const {
  std::int64_t count = 0;
  for (const BasicBlock& block : blocks) count += count_of(block.operations);
  return count;
}

Predecessors find_predecessors(const Function& function) {
  Predecessors predecessors(function.blocks.size());
  for (Index b = 0; b < count_of(function.blocks); ++b) {
    for (const Successor& next : function.blocks[b].targets()) {
      predecessors[next.block].push_back(b);
    }
  }
  return predecessors;
}

}  // namespace supersched
