// Which nodes a path leads to from each node. It takes quadratic memory.
#pragma once

#include "bounds/node_set.hpp"
#include "models/graph.hpp"

namespace supersched {

class Reachability {
 public:
  explicit Reachability(const Graph& graph) : closure_(graph.size()), after_(graph.size()) {
    for (auto i = graph.order().rbegin(); i != graph.order().rend(); ++i) {
      include(closure_[*i], *i);
      for (const Arc& arc : graph.successors(*i)) inherit(*i, arc.node, arc.latency > 0);
    }
  }

  /// The node and all that a path leads to.
  [[nodiscard]] NodeSet closure(Index node) const { return closure_[node]; }
  /// All that must issue in a later cycle than the node.
  [[nodiscard]] NodeSet strictly_after(Index node) const { return after_[node]; }

  /// Notes a path to `next`, for this node alone. With `is_later`, it takes at least a cycle.
  void inherit(Index node, Index next, bool is_later) {
    unite(closure_[node], closure_[next]);
    unite(after_[node], is_later ? closure_[next] : after_[next]);
  }

 private:
  NodeMatrix closure_;
  NodeMatrix after_;
};

}  // namespace supersched
