#include "compiler/regions/region.hpp"

#include <algorithm>

namespace supersched {
namespace {

void add_accesses(FlowGraph& graph, Index block, const Operation& operation) {
  for (const Register reg : operation.uses) graph.add_read(block, reg);
  for (const Register reg : operation.defs) graph.add_write(block, reg);
}

void sort_into_set(RegisterSet& registers) {
  std::ranges::sort(registers);
  registers.erase(std::ranges::unique(registers).begin(), registers.end());
}

void add_region_node(Region& region, const BasicBlock& block, const Member& member) {
  const Index node = count_of(region.nodes);
  const Index first = count_of(region.operations);
  region.operations.insert(region.operations.end(), block.operations.begin(),
                           block.operations.end());
  if (!block.ends_in_branch()) region.operations.push_back({.instruction = {.marker = true}});
  for (Index i = first; i < count_of(region.operations); ++i) {
    region.operations[i].instruction.node = node;
  }
  region.nodes.push_back({.block = member.block,
                          .parent = member.parent,
                          .end = count_of(region.operations) - 1,
                          .forks = block.targets().size() > 1,
                          .returns = block.successors.empty()});
  if (member.parent >= 0) region.nodes[member.parent].children.push_back(node);
}

void renumber_registers(Region& region) {
  RegisterSet& outer = region.outer_registers;
  for (const Operation& operation : region.operations) {
    outer.insert(outer.end(), operation.defs.begin(), operation.defs.end());
    outer.insert(outer.end(), operation.uses.begin(), operation.uses.end());
  }
  sort_into_set(outer);
  region.register_count = count_of(outer);
  for (Operation& operation : region.operations) {
    for (std::vector<Register>* const operands : {&operation.defs, &operation.uses}) {
      for (Register& reg : *operands) {
        reg = static_cast<Register>(std::ranges::lower_bound(outer, reg) - outer.begin());
      }
    }
  }
}

/// Shares the node's probability between its children and its exit, and finds what the exit needs.
void follow_successors(Region& region, RegionNode& node, const BasicBlock& block,
                       std::span<const RegisterSet> live_in) {
  double leaves = node.returns ? 1 : 0;
  for (const Successor& next : block.targets()) {
    const auto child = std::ranges::find(node.children, next.block,
                                         [&](Index k) { return region.nodes[k].block; });
    if (child != node.children.end()) {
      region.nodes[*child].probability = node.probability * next.probability;
      continue;
    }
    leaves += next.probability;
    for (Register reg = 0; reg < region.register_count; ++reg) {
      if (std::ranges::binary_search(live_in[next.block], region.outer_registers[reg])) {
        node.live_out.push_back(reg);
      }
    }
  }
  sort_into_set(node.live_out);
  region.operations[node.end].instruction.exit = node.probability * leaves;
}

}  // namespace

void Region::find_ends() {
  for (Index i = 0; i < count_of(operations); ++i) {
    if (is_end(i)) nodes[node_of(i)].end = i;
  }
}

Block Region::outline() const {
  Block block;
  block.instructions.reserve(operations.size());
  for (const Operation& operation : operations) block.instructions.push_back(operation.instruction);
  for (const RegionNode& node : nodes) {
    block.nodes.push_back({node.parent < 0 ? std::nullopt : std::optional(node.parent), node.end});
  }
  return block;
}

std::vector<RegisterSet> find_live_in(const Function& function) {
  FlowGraph graph(count_of(function.blocks));
  for (Index b = 0; b < count_of(function.blocks); ++b) {
    for (const Successor& next : function.blocks[b].successors) graph.add_edge(b, next.block);
    for (const Operation& operation : function.blocks[b].operations) {
      add_accesses(graph, b, operation);
    }
  }
  return std::move(graph).live_in();
}

std::vector<RegisterSet> find_live_in(const Region& region) {
  FlowGraph graph(count_of(region.nodes));
  for (const Operation& operation : region.operations) {
    add_accesses(graph, operation.instruction.node, operation);
  }
  for (Index k = 0; k < count_of(region.nodes); ++k) {
    if (k > 0) graph.add_edge(region.nodes[k].parent, k);
    for (const Register reg : region.nodes[k].live_out) graph.add_read(k, reg);
  }
  return std::move(graph).live_in();
}

Region cut_region(const Function& function, std::span<const RegisterSet> live_in,
                  const RegionShape& shape) {
  Region region;
  for (const Member& member : shape) add_region_node(region, function.blocks[member.block], member);
  renumber_registers(region);
  for (RegionNode& node : region.nodes) {
    follow_successors(region, node, function.blocks[node.block], live_in);
  }
  return region;
}

}  // namespace supersched
