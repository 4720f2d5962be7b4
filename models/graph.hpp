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

  [[nodiscard]] Index size() const { return count_of(order_); }
  [[nodiscard]] Index edge_count() const { return count_of(arcs_) / 2; }
  [[nodiscard]] std::span<const Arc> successors(Index node) const { return row(node); }
  [[nodiscard]] std::span<const Arc> predecessors(Index node) const { return row(size() + node); }
  /// Every node, each after its predecessors; source order if that is such an order.
  [[nodiscard]] std::span<const Index> order() const { return order_; }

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

  std::vector<Index> first_;  // Into arcs_: a row of successors a node, then one of predecessors.
  std::vector<Arc> arcs_;
  std::vector<Index> order_;
};

/// The block's own edges, then those of latency 0 that its exits imply: they issue in order, and
/// nothing issues after the last. In a treegion, nothing issues after its node's end, and no node
/// ends before its parent.
std::vector<Edge> edges_with_implied(const Block& block, std::span<const Exit> exits);

/// Throws InputError, naming the instructions of a cycle, if the block has one.
void require_acyclic(const Block& block);

}  // namespace supersched
