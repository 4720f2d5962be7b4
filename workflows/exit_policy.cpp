#include "workflows/exit_policy.hpp"

#include <algorithm>

namespace supersched {
namespace {

void apply_policy_to_tree(Block& block, double chance) {
  std::vector<int> children(block.nodes.size());
  for (const TreeNode& node : block.nodes) {
    if (node.parent) ++children[*node.parent];
  }
  for (Index n = 0; n < count_of(block.nodes); ++n) {
    double weight = children[n] == 0 ? 1 : (children[n] == 1 ? chance : 0);
    for (auto above = block.nodes[n].parent; above; above = block.nodes[*above].parent) {
      weight *= children[*above] == 1 ? 1 - chance : 1.0 / children[*above];
    }
    block.instructions[block.nodes[n].end].exit = weight;
  }
}

}  // namespace

void apply_exit_policy(Block& block, double percent) {
  const double chance = percent / 100;
  if (!block.nodes.empty()) {
    apply_policy_to_tree(block, chance);
  } else {
    set_side_exit_chances(block, std::vector(side_exit_chances(block).size(), chance));
  }
}

std::vector<double> side_exit_chances(const Block& block) {
  const std::vector<Exit> exits = exits_of(block);
  if (exits.empty()) return {};
  std::vector<double> chances(exits.size() - 1);
  Weight reached = exits.back().weight;
  for (Index k = count_of(chances) - 1; k >= 0; --k) {
    reached += exits[k].weight;
    chances[k] =
        static_cast<double>(exits[k].weight) / static_cast<double>(std::max<Weight>(reached, 1));
  }
  return chances;
}

void set_side_exit_chances(Block& block, std::span<const double> chances) {
  double reached = 1;
  std::size_t k = 0;
  for (Instruction& instruction : block.instructions) {
    if (!instruction.exit) continue;
    const double chance = k < chances.size() ? chances[k++] : 1;
    instruction.exit = reached * chance;
    reached *= 1 - chance;
  }
}

}  // namespace supersched
