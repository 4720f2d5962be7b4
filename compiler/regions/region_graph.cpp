#include "compiler/regions/region_graph.hpp"

#include <algorithm>

namespace supersched {
namespace {

/// Decides which writes may move above which branches.
class Guards {
 public:
  explicit Guards(const Region& region) : region_(region), live_in_(find_live_in(region)) {}

  /// Whether a write to `reg` at or below `node` must stay below the branch that leads to `node`.
  /// If not, the register may now carry a value into `node`, so no sibling's write may follow it
  /// up. Likelier nodes ask first.
  bool holds_back(Index node, Register reg) {
    const RegionNode& fork = region_.nodes[region_.nodes[node].parent];
    if (std::ranges::binary_search(fork.live_out, reg)) return true;
    for (const Index sibling : fork.children) {
      if (sibling != node && std::ranges::binary_search(live_in_[sibling], reg)) return true;
    }
    RegisterSet& own = live_in_[node];
    const auto place = std::ranges::lower_bound(own, reg);
    if (place == own.end() || *place != reg) own.insert(place, reg);
    return false;
  }

 private:
  const Region& region_;
  std::vector<RegisterSet> live_in_;
};

/// Reads come before writes within a cycle, and writes to one place complete in their order.
Cycle latency_between(const Region& region, const Dependence& dependence) {
  // What waits for an end must also land below it.
  const Cycle least = region.is_end(dependence.from) ? 1 : 0;
  if (dependence.hazard == Hazard::kAnti) return least;
  if (dependence.hazard != Hazard::kTrue) return 1;
  const Operation& writer = region.operations[dependence.from];
  if (dependence.reg != kNoRegister) {
    return std::max(least, writer.forwarded.value_or(writer.instruction.latency));
  }
  // What only follows a fixed operation need not wait for its result.
  return writer.memory.writes || writer.is_call() ? std::max(least, writer.instruction.latency) : 1;
}

/// A gap runs just after the end above it. Latencies into and out of it are ignored, as they are
/// between any two regions.
Edge edge_of(const Region& region, const Dependence& dependence) {
  const Index size = count_of(region.operations);
  const auto place = [&](Index i) {
    return i < size ? i : region.nodes[region.nodes[i - size].parent].end;
  };
  Edge edge{place(dependence.from), place(dependence.to), 0};
  if (dependence.to >= size) return edge;
  edge.latency = dependence.from >= size ? 1 : latency_between(region, dependence);
  return edge;
}

}  // namespace

RegionFlow find_flow(const Region& region, bool speculate_loads) {
  RegionFlow flow;
  Guards guards(region);
  DependenceBuilder builder(region.register_count(), speculate_loads);
  std::vector<DependenceBuilder::Mark> after_node;
  const Index size = count_of(region.operations);
  Index i = 0;
  for (Index k = 0; k < count_of(region.nodes); ++k) {
    const RegionNode& node = region.nodes[k];
    if (k > 0) builder.rewind(after_node[node.parent]);
    for (const Operation& stand_in : node.gap) builder.add(size + k, stand_in);
    if (k > 0 && region.nodes[node.parent].forks) {
      builder.pass_branch(region.nodes[node.parent].end,
                          [&guards, k](Register reg) { return guards.holds_back(k, reg); });
    }
    for (; i <= node.end; ++i) builder.add(i, region.operations[i]);
    for (const Register reg : node.live_out) {
      const Index writer = builder.last_writer(reg);
      if (writer >= 0 && writer < size) flow.escapes.push_back({writer, reg, k});
    }
    after_node.push_back(builder.mark());
  }
  flow.dependences = std::move(builder).take();
  // An end or a gap never leaves its place, so it may share a cycle with the branch above.
  std::erase_if(flow.dependences, [&](const Dependence& dependence) {
    return dependence.hazard == Hazard::kControl &&
           (dependence.to >= size || region.is_end(dependence.to));
  });
  return flow;
}

Block to_treegion(const Region& region, bool speculate_loads) {
  Block block = region.outline();
  for (const Dependence& each : find_flow(region, speculate_loads).dependences) {
    const Edge edge = edge_of(region, each);
    if (edge.from != edge.to) block.edges.push_back(edge);
  }
  // Two branches with a gap between them cannot issue together.
  for (const RegionNode& node : region.nodes) {
    if (node.gap.empty() || block.instructions[node.end].marker) continue;
    block.edges.push_back({region.nodes[node.parent].end, node.end, 1});
  }
  merge_parallel_edges(block.edges);
  return block;
}

}  // namespace supersched
