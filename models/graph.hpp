// The dependence graph, in the flat form that the solver's sweeps need.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "models/block.hpp"

namespace supersched {

/// One end of an edge, seen from the other.
struct Arc {
  Index node;
  Cycle latency;
};

class Graph {
 public:
  Graph() = default;
  /// The edges are acyclic, and may repeat.
  Graph(Index size, std::span<const Edge> edges);

  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] Index edge_count() const { return count_of(arcs_) / 2; }
  [[nodiscard]] std::span<const Arc> successors(Index node) const { return row(node); }
  [[nodiscard]] std::span<const Arc> predecessors(Index node) const { return row(size() + node); }
  /// Every node, each after its predecessors; source order if that is such an order.
  [[nodiscard]] std::span<const Index> order() const { return std::span(first_).last(size_); }

  /// The first cycle from `cycle` on that the `cycles` of the node's predecessors allow.
  [[nodiscard]] Cycle earliest_after(Index node, std::span<const Cycle> cycles, Cycle cycle) const {
    for (const Arc& arc : predecessors(node))
      cycle = std::max(cycle, cycles[arc.node] + arc.latency);
    return cycle;
  }

  /// The last cycle up to `cycle` that the `cycles` of the node's successors allow.
  [[nodiscard]] Cycle latest_before(Index node, std::span<const Cycle> cycles, Cycle cycle) const {
    for (const Arc& arc : successors(node)) cycle = std::min(cycle, cycles[arc.node] - arc.latency);
    return cycle;
  }

  /// Raises each entry until it is no less than a predecessor's plus the latency.
  void raise_forwards(std::span<Cycle> heads) const {
    for (const Index i : order()) heads[i] = earliest_after(i, heads, heads[i]);
  }

  /// Lowers each entry until it is no more than a successor's minus the latency.
  void lower_backwards(std::span<Cycle> deadlines) const {
    const std::span<const Index> nodes = order();
    for (auto i = nodes.rbegin(); i != nodes.rend(); ++i) {
      deadlines[*i] = latest_before(*i, deadlines, deadlines[*i]);
    }
  }

  /// Raises each entry until it is no less than a successor's plus the latency. A negative entry
  /// stands for no path, and raises nothing.
  void raise_backwards(std::span<Cycle> tails) const {
    const std::span<const Index> nodes = order();
    for (Index place = size() - 1; place >= 0; --place) {
      const Cycle tail = tails[nodes[place]];
      if (tail < 0) continue;
      for (const Arc& arc : predecessors(nodes[place])) {
        tails[arc.node] = std::max(tails[arc.node], tail + arc.latency);
      }
    }
  }

  /// Gives each edge the latency `latency_of(edge)`.
  template <class LatencyOf>
  void set_latencies(LatencyOf latency_of) {
    for (Index i = 0; i < size(); ++i) {
      for (Index k = first_[i]; k < first_[i + 1]; ++k) {
        Arc& arc = arcs_[k];
        const Cycle latency = latency_of(Edge{i, arc.node, arc.latency});
        if (latency == arc.latency) continue;
        const auto twins = arcs_.begin() + first_[size() + arc.node];
        std::find_if(twins, arcs_.end(), [&](const Arc& twin) {
          return twin.node == i && twin.latency == arc.latency;
        })->latency = latency;
        arc.latency = latency;
      }
    }
  }

 private:
  [[nodiscard]] std::span<const Arc> row(Index r) const {
    return {arcs_.data() + first_[r], arcs_.data() + first_[r + 1]};
  }

  Index size_ = 0;
  // Into arcs_: a row of successors a node, then one of predecessors. The order follows, which
  // saves small blocks an allocation.
  std::vector<Index> first_;
  std::vector<Arc> arcs_;
};

/// The block's own edges, then those of latency 0 that its values and exits imply: no use issues
/// before its def, exits issue in order, and nothing issues after the last. In a treegion, nothing
/// issues after its node's end, and no node ends before its parent.
std::vector<Edge> edges_with_implied(const Block& block, std::span<const Exit> exits);

/// Throws InputError, naming the instructions of a cycle, if the block has one.
void require_acyclic(const Block& block);

}  // namespace supersched
