#include "workflows/exit_policy.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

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

/// Gives for each way but the last the chance that it is taken once it is reached.
std::vector<double> chances_of_ways(std::span<const Weight> ways) {
  if (ways.empty()) return {};
  std::vector<double> chances(ways.size() - 1);
  Weight reached = ways.back();
  for (Index k = count_of(chances) - 1; k >= 0; --k) {
    reached += ways[k];
    chances[k] = static_cast<double>(ways[k]) / static_cast<double>(std::max<Weight>(reached, 1));
  }
  return chances;
}

void change_chances_in_tree(Block& block, const std::function<double(double)>& change) {
  std::vector<std::vector<Index>> children(block.nodes.size());
  std::vector<Index> top_down;
  for (Index n = 0; n < count_of(block.nodes); ++n) {
    const std::optional<Index> parent = block.nodes[n].parent;
    (parent ? children[*parent] : top_down).push_back(n);
  }
  for (std::size_t k = 0; k < top_down.size(); ++k)
    std::ranges::copy(children[top_down[k]], std::back_inserter(top_down));

  std::vector<Weight> own(block.nodes.size());
  for (const Exit& exit : exits_of(block)) own[block.instructions[exit.node].node] = exit.weight;
  std::vector<Weight> below = own;
  for (const Index n : std::views::reverse(top_down)) {
    for (const Index child : children[n]) below[n] += below[child];
  }

  std::vector<double> reached(block.nodes.size(), 1);
  for (const Index n : top_down) {
    Instruction& end = block.instructions[block.nodes[n].end];
    const bool leaves =
        own[n] > 0 || children[n].empty() || (children[n].size() == 1 && !end.marker);
    std::vector<Weight> ways(leaves ? 1 : 0, own[n]);
    for (const Index child : children[n]) ways.push_back(below[child]);
    const std::vector<double> chances = chances_of_ways(ways);
    std::size_t k = 0;
    double left = reached[n];
    const auto take_next_way = [&] {
      const double chance = k < chances.size() ? change(chances[k++]) : 1;
      return chance * std::exchange(left, left * (1 - chance));
    };
    end.exit = leaves ? take_next_way() : 0;
    for (const Index child : children[n]) reached[child] = take_next_way();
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
  std::vector<Weight> weights;
  for (const Exit& exit : exits_of(block)) weights.push_back(exit.weight);
  return chances_of_ways(weights);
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

void change_branch_chances(Block& block, const std::function<double(double)>& change) {
  if (!block.nodes.empty()) return change_chances_in_tree(block, change);
  std::vector<double> chances = side_exit_chances(block);
  for (double& chance : chances) chance = change(chance);
  set_side_exit_chances(block, chances);
}

}  // namespace supersched
