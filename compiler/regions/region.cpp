#include "compiler/regions/region.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>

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
                          .returns = block.successors.empty(),
                          .deepest = node});
  if (member.parent >= 0) region.nodes[member.parent].children.push_back(node);
}

void renumber_registers(Region& region) {
  RegisterSet& outer = region.outer_registers;
  for (const Operation& operation : region.operations) {
    outer.insert(outer.end(), operation.defs.begin(), operation.defs.end());
    outer.insert(outer.end(), operation.uses.begin(), operation.uses.end());
  }
  sort_into_set(outer);
  for (Operation& operation : region.operations) {
    for (std::vector<Register>* const operands : {&operation.defs, &operation.uses}) {
      for (Register& reg : *operands) {
        reg = static_cast<Register>(std::ranges::lower_bound(outer, reg) - outer.begin());
      }
    }
  }
}

/// The region's numbers of those of the function's `registers` that it names.
RegisterSet within_region(const Region& region, const RegisterSet& registers) {
  RegisterSet inner;
  for (Register reg = 0; reg < count_of(region.outer_registers); ++reg) {
    if (std::ranges::binary_search(registers, region.outer_registers[reg])) inner.push_back(reg);
  }
  return inner;
}

void add_to_set(RegisterSet& registers, const RegisterSet& more) {
  RegisterSet both;
  std::ranges::set_union(registers, more, std::back_inserter(both));
  registers = std::move(both);
}

RegisterSet common_to(const RegisterSet& a, const RegisterSet& b) {
  RegisterSet common;
  std::ranges::set_intersection(a, b, std::back_inserter(common));
  return common;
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
    add_to_set(node.needed_at_end, live_in[next.block]);
  }
  node.live_out = within_region(region, node.needed_at_end);
  region.operations[node.end].instruction.exit = node.probability * leaves;
}

/// One operation for each kind of effect in the gap, on anything but registers.
std::vector<Operation> effects_in(const Gap& gap, const Function& function) {
  std::vector<Operation> effects;
  std::set<std::tuple<OperationKind, Alias, bool, bool>> seen;
  for (const Index b : gap.blocks) {
    for (const Operation& it : function.blocks[b].operations) {
      if (!seen.emplace(it.kind, it.memory.alias, it.memory.is_volatile, it.is_fixed).second) {
        continue;
      }
      effects.push_back(
          {.kind = it.kind, .memory = it.memory, .may_trap = it.may_trap, .is_fixed = it.is_fixed});
    }
  }
  return effects;
}

/// Notes the gap's reads and writes at the nodes on its two sides.
void note_gap_registers(Region& region, RegionNode& above, RegionNode& below, const Gap& gap,
                        const Function& function, std::span<const RegisterSet> live_in) {
  RegisterSet named;
  RegisterSet written;
  for (const Index b : gap.blocks) {
    for (const Operation& operation : function.blocks[b].operations) {
      named.insert(named.end(), operation.uses.begin(), operation.uses.end());
      written.insert(written.end(), operation.defs.begin(), operation.defs.end());
    }
  }
  sort_into_set(named);
  sort_into_set(written);
  add_to_set(named, written);
  below.made_in_gap = common_to(written, live_in[below.block]);
  add_to_set(above.needed_at_end, named);

  // A feeder's write may come up into the gap. Whatever it reads is live out, or written there too.
  for (const Index b : gap.feeders) {
    for (const Operation& operation : function.blocks[b].operations) {
      if (operation.is_call()) continue;
      written.insert(written.end(), operation.defs.begin(), operation.defs.end());
    }
  }
  sort_into_set(written);
  // Some ways through the gap may leave a register as it was, so each write is also a read.
  add_to_set(named, written);
  below.gap.push_back(
      {.defs = within_region(region, written), .uses = within_region(region, named)});
}

/// The same as follow_successors(), for a node whose one child lies beyond a gap.
void cross_gap(Region& region, RegionNode& node, const Gap& gap, const Function& function,
               std::span<const RegisterSet> live_in) {
  RegionNode& child = region.nodes[node.children.front()];
  const BasicBlock& block = function.blocks[node.block];
  bool may_leave = false;
  const auto note_ways_out = [&](Index from) {
    for (const Successor& next : function.blocks[from].successors) {
      if (next.block == child.block || std::ranges::binary_search(gap.blocks, next.block)) continue;
      may_leave = true;
      add_to_set(node.needed_at_end, live_in[next.block]);
    }
  };
  note_ways_out(node.block);
  std::ranges::for_each(gap.blocks, note_ways_out);
  node.live_out = within_region(region, node.needed_at_end);
  node.forks = may_leave || gap.has_loop;  // A loop may never end.

  child.gap = effects_in(gap, function);
  note_gap_registers(region, node, child, gap, function, live_in);
  RegisterSet live_after;
  for (const Successor& next : block.targets()) add_to_set(live_after, live_in[next.block]);
  node.needed_at_end = common_to(node.needed_at_end, live_after);

  constexpr double kWithoutCounts = 0.5;
  const double share =
      block.count > 0 ? function.blocks[child.block].count / block.count : kWithoutCounts;
  child.probability = node.probability * (may_leave ? std::min(share, 1.0) : 1);
  region.operations[node.end].instruction.exit = node.probability - child.probability;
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
  for (const Operation& operation : operations) {
    Instruction& instruction = block.instructions.emplace_back(operation.instruction);
    if (!instruction.exit) instruction.node = nodes[instruction.node].deepest;
  }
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
  for (Index k = 0; k < count_of(region.nodes); ++k) {
    for (const Operation& stand_in : region.nodes[k].gap) add_accesses(graph, k, stand_in);
  }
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
    if (node.children.empty() || shape[node.children.front()].gap.blocks.empty()) {
      follow_successors(region, node, function.blocks[node.block], live_in);
    } else {
      cross_gap(region, node, shape[node.children.front()].gap, function, live_in);
    }
  }
  return region;
}

void allow_sinking(Region& region) {
  for (RegionNode& node : std::views::reverse(region.nodes)) {
    if (node.forks || node.children.empty()) continue;
    node.deepest = region.nodes[node.children.front()].deepest;
  }
}

}  // namespace supersched
