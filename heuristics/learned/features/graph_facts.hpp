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

/// The distances from a node to an exit that it precedes, or that it is.
struct ExitPath {
  Index exit;      ///< This indexes Problem::exits.
  Cycle latency;   ///< The thesis calls this the critical-path distance.
  Cycle arcs;      ///< Its path length is the most edges on any path.
  Cycle resource;  ///< This is its resource_distance().
};

struct ExitPaths {
  Index descendants = 0;
  std::vector<ExitPath> exits{};  ///< The path to the last exit comes last.
};

/// Gives the least distance from a node to an exit that the units allow. Of the node's
/// `descendants`, those before the exit that share a unit need r1 cycles until the first can issue,
/// r2 to issue them all and r3 from the last to the exit. Up to three are left out where that gives
/// more. The issue slots count as one more unit.
///
/// The thesis's formula is r1 + r2 + r3, but its worked table has one less, as we do: issuing in
/// r2 cycles spans a distance of r2 - 1.
///
/// `heads` are distances from the node and `tails` to the exit, negative where there is no path.
Cycle resource_distance(const Problem& problem, std::span<const Index> descendants,
                        std::span<const Cycle> heads, std::span<const Cycle> tails);

double total_latency(std::span<const Arc> arcs);

class GraphFacts {
 public:
  /// The problem outlives it.
  explicit GraphFacts(const Problem& problem);

  [[nodiscard]] const Problem& problem() const { return *problem_; }
  /// This graph has no repeated edges, and none to the artificial exit.
  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] Cycle earliest(Index node) const { return earliest_[node]; }
  [[nodiscard]] Cycle to_leaf(Index node) const { return tails_.to_last_exit()[node]; }
  [[nodiscard]] Cycle arcs_from_root(Index node) const { return arcs_from_root_[node]; }
  [[nodiscard]] Cycle arcs_to_leaf(Index node) const { return arcs_to_leaf_[node]; }
  /// The last exit issues in this cycle if only latencies count.
  [[nodiscard]] Cycle length() const { return earliest_[problem_->last_exit()]; }
  [[nodiscard]] Cycle latest(Index node) const { return length() - to_leaf(node); }
  [[nodiscard]] Cost dhasy(Index node) const { return dhasy_[node]; }
  [[nodiscard]] double total_weight() const { return total_weight_; }
  /// Lists the kinds of unit on which the block's instructions of the type run.
  [[nodiscard]] std::span<const Index> units_of(InstructionType type) const {
    return units_[static_cast<std::size_t>(type)];
  }

  /// The first call for a node costs a sweep of the graph for each exit.
  const ExitPaths& paths_from(Index node);
  /// The root precedes every node, and issues in cycle 0.
  const ExitPaths& paths_from_root();

 private:
  [[nodiscard]] ExitPaths find_paths(std::span<const Index> order, std::vector<Cycle> heads,
                                     Index source) const;

  const Problem* problem_;
  Graph graph_;
  std::vector<Cycle> earliest_;
  Tails tails_;
  std::vector<Cost> dhasy_;
  std::vector<Cycle> arcs_from_root_;
  std::vector<Cycle> arcs_to_leaf_;
  double total_weight_ = 0;
  std::array<std::vector<Index>, kInstructionTypeNames.size()> units_;
  std::vector<std::optional<ExitPaths>> paths_;  // Each node has one, and the root's comes last.
};

}  // namespace supersched
