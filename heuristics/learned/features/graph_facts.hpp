// What the features need to know about a problem before anything is scheduled.
//
// Pins and `from` are left out: they belong to the scheduler's state, which must get the same
// features whether a walk reached it or a block's `partial` states it.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "bounds/critical_path.hpp"

namespace supersched {

/// The way from a node to an exit that it precedes, or that it is.
struct ExitPath {
  Index exit;      ///< Indexes Problem::exits.
  Cycle latency;   ///< The critical-path distance.
  Cycle arcs;      ///< The path length: the most edges on any path.
  Cycle resource;  ///< The resource-based distance.
};

/// All that lies after a node. The last exit's path comes last.
struct Outlook {
  Index descendants = 0;
  std::vector<ExitPath> exits{};
};

double total_latency(std::span<const Arc> arcs);

class GraphFacts {
 public:
  /// The problem outlives it.
  explicit GraphFacts(const Problem& problem);

  [[nodiscard]] const Problem& problem() const { return *problem_; }
  /// The problem's graph without repeated edges or the artificial exit's.
  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] Cycle earliest(Index node) const { return earliest_[node]; }
  [[nodiscard]] Cycle to_leaf(Index node) const { return tails_.to_last_exit()[node]; }
  [[nodiscard]] Cycle arcs_from_root(Index node) const { return arcs_from_root_[node]; }
  [[nodiscard]] Cycle arcs_to_leaf(Index node) const { return arcs_to_leaf_[node]; }
  /// The cycle in which the last exit issues if only latencies count.
  [[nodiscard]] Cycle length() const { return earliest_[problem_->last_exit()]; }
  [[nodiscard]] Cycle latest(Index node) const { return length() - to_leaf(node); }
  [[nodiscard]] Cost dhasy(Index node) const { return dhasy_[node]; }
  [[nodiscard]] double total_weight() const { return total_weight_; }
  /// The kinds of unit on which the block's instructions of the type run.
  [[nodiscard]] std::span<const Index> units_of(InstructionType type) const {
    return units_[static_cast<std::size_t>(type)];
  }

  /// Costs a sweep of the graph for each exit the first time, so it waits until it is asked for.
  const Outlook& outlook(Index node);
  /// From a root that precedes every node and issues in cycle 0.
  const Outlook& root_outlook();

 private:
  [[nodiscard]] Outlook look_ahead(std::span<const Index> order, std::vector<Cycle> heads,
                                   Index source) const;

  const Problem* problem_;
  Graph graph_;
  std::vector<Cycle> earliest_;
  Tails tails_;
  std::vector<Cost> dhasy_;
  std::vector<Cycle> arcs_from_root_;
  std::vector<Cycle> arcs_to_leaf_;
  double total_weight_ = 0;
  std::array<std::vector<Index>, 4> units_;
  std::vector<std::optional<Outlook>> outlooks_;  // One for each node, then the root's.
};

}  // namespace supersched
