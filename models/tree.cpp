#include "models/tree.hpp"

#include <algorithm>
#include <ranges>
#include <span>

#include <fmt/format.h>

#include "models/input_error.hpp"

namespace supersched {
namespace {

/// The nodes that the root reaches, the child of greater `weight` first.
std::vector<Index> preorder(std::span<const TreeNode> nodes, std::span<const Weight> weight) {
  std::vector<std::vector<Index>> children(nodes.size());
  std::vector<Index> stack;
  for (Index k = count_of(nodes) - 1; k >= 0; --k) {
    const std::optional<Index> parent = nodes[k].parent;
    (parent ? children[*parent] : stack).push_back(k);
  }
  std::vector<Index> order;
  order.reserve(nodes.size());
  while (!stack.empty()) {
    order.push_back(stack.back());
    stack.pop_back();
    std::vector<Index>& next = children[order.back()];
    if (!weight.empty()) std::ranges::stable_sort(next, {}, [&](Index k) { return weight[k]; });
    stack.insert(stack.end(), next.begin(), next.end());
  }
  return order;
}

void require_one_root(std::span<const TreeNode> nodes) {
  for (Index k = 0; k < count_of(nodes); ++k) {
    const Index parent = nodes[k].parent.value_or(0);
    if (parent < 0 || parent >= count_of(nodes)) {
      throw InputError(fmt::format("node {}: parent is {}, but must be null or from 0 to {}", k,
                                   parent, nodes.size() - 1));
    }
  }
  const auto roots = std::ranges::count_if(nodes, [](const TreeNode& k) { return !k.parent; });
  if (roots != 1) {
    throw InputError(fmt::format("{} nodes have no parent, but a treegion has one root", roots));
  }
  std::vector<char> reached(nodes.size());
  for (const Index k : preorder(nodes, {})) reached[k] = 1;
  if (const auto lost = std::ranges::find(reached, 0); lost != reached.end()) {
    throw InputError(fmt::format("node {}: its parents form a cycle", lost - reached.begin()));
  }
}

void require_end(const Block& block, Index node) {
  const Index end = block.nodes[node].end;
  if (end < 0 || end >= count_of(block.instructions)) {
    throw InputError(fmt::format("node {}: end is {}, but must be from 0 to {}", node, end,
                                 block.instructions.size() - 1));
  }
  if (!block.instructions[end].exit) {
    throw InputError(fmt::format(
        "node {}: its end, instruction {}, needs an exit weight (0 is allowed)", node, end));
  }
  if (block.instructions[end].node != node) {
    throw InputError(fmt::format("node {}: its end, instruction {}, is in node {}", node, end,
                                 block.instructions[end].node));
  }
}

/// For each node, the weight of leaving the region at or below it.
std::vector<Weight> subtree_weights(const Block& block, std::span<const Exit> exits) {
  std::vector<Weight> weight(block.nodes.size());
  for (const Exit& exit : exits) weight[block.instructions[exit.node].node] = exit.weight;
  const std::vector<Index> order = preorder(block.nodes, {});
  for (const Index k : std::views::reverse(order)) {
    if (const std::optional<Index> parent = block.nodes[k].parent) weight[*parent] += weight[k];
  }
  return weight;
}

void number_paths(std::vector<Segment>& segments) {
  for (Index s = count_of(segments) - 1; s >= 0; --s) {
    Segment& segment = segments[s];
    segment.path_count = std::max(segment.path_count, 1);
    if (segment.parent == kNoSegment) continue;
    Segment& parent = segments[segment.parent];
    parent.path_count += segment.path_count;
    parent.subtree_end = std::max(parent.subtree_end, segment.subtree_end);
  }
  Index leaves = 0;
  for (Index s = 0; s < count_of(segments); ++s) {
    segments[s].first_path = leaves;
    leaves += segments[s].subtree_end == s + 1 ? 1 : 0;
  }
}

}  // namespace

void require_tree(const Block& block) {
  require_one_root(block.nodes);
  for (Index k = 0; k < count_of(block.nodes); ++k) require_end(block, k);
  for (Index i = 0; i < count_of(block.instructions); ++i) {
    const Instruction& instruction = block.instructions[i];
    if (instruction.node < 0 || instruction.node >= count_of(block.nodes)) {
      throw InputError(fmt::format("instruction {}: node is {}, but must be from 0 to {}", i,
                                   instruction.node, block.nodes.size() - 1));
    }
    if (instruction.exit && block.nodes[instruction.node].end != i) {
      throw InputError(fmt::format("instruction {} is an exit, but ends no node", i));
    }
  }
}

Tree make_tree(const Block& block, std::vector<Exit>& exits) {
  Tree tree;
  std::vector<Index> segment_of(block.nodes.size());
  for (const Index k : preorder(block.nodes, subtree_weights(block, exits))) {
    const auto& [parent, end] = block.nodes[k];
    segment_of[k] = count_of(tree.segments);
    tree.segments.push_back(
        {parent ? segment_of[*parent] : kNoSegment, end, segment_of[k] + 1, 0, 0});
  }
  number_paths(tree.segments);
  tree.home.reserve(block.instructions.size());
  for (const Instruction& instruction : block.instructions) {
    tree.home.push_back(segment_of[instruction.node]);
  }
  std::ranges::sort(exits, {}, [&](const Exit& exit) { return tree.home[exit.node]; });
  return tree;
}

}  // namespace supersched
