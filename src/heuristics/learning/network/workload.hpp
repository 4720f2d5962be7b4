// A problem as the learned heuristic's estimates see it: each instruction is a load on the four
// busiest resources, which fit one vector register.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "supersched/heuristics/list_state.hpp"

namespace supersched {

inline constexpr int kLaneCount = 4;

/// A number of cycles for each of the busiest resources. One of two units for one cycle is 0.5.
using Lanes = float __attribute__((vector_size(kLaneCount * sizeof(float))));

inline Lanes all_lanes(float value) { return Lanes{} + value; }
inline Lanes lane_max(Lanes a, Lanes b) { return a > b ? a : b; }
inline Lanes lane_min(Lanes a, Lanes b) { return a < b ? a : b; }
inline float largest_lane(Lanes a) { return std::max(std::max(a[0], a[1]), std::max(a[2], a[3])); }

/// Stands for "no such value" in a maximum, and negated in a minimum.
inline constexpr float kFarBelow = -1e7F;

/// Longer latencies and occupancies count as this, which bounds the size of the estimates' tables.
inline constexpr Cycle kLongestSeen = 64;

struct KindLoad {
  Lanes at_issue{};  ///< In its issue cycle.
  Lanes held{};      ///< In each later cycle of its occupancy.
  Lanes total{};
  Lanes unused{};  ///< kFarBelow in the lanes that it leaves alone, and otherwise 0.
  Cycle occupancy = 1;
  bool serializing = false;
};

class Workload {
 public:
  /// The problem outlives it.
  explicit Workload(const Problem& problem);

  [[nodiscard]] const Problem& problem() const { return *problem_; }
  [[nodiscard]] const KindLoad& load(Index node) const {
    return kinds_[problem_->nodes[node].kind];
  }
  /// With the latencies lengthened where the two ends cannot be that close.
  [[nodiscard]] std::span<const Arc> successors(Index node) const {
    return std::span(arcs_).subspan(nodes_[node].first_arc, nodes_[node].arc_count);
  }
  /// Its place in the graph's order.
  [[nodiscard]] Index rank(Index node) const { return nodes_[node].rank; }
  /// Bit b is set if the node b + 1 places further on in that order is a descendant.
  [[nodiscard]] std::uint64_t near_descendants(Index node) const { return nodes_[node].near; }

  /// What is taken in a cycle.
  [[nodiscard]] Lanes taken(const ListState& state, Cycle cycle) const;

 private:
  struct NodeEntry {
    std::uint64_t near = 0;
    Index rank = 0;
    Index first_arc = 0;
    Index arc_count = 0;
  };

  void choose_lanes();
  [[nodiscard]] KindLoad load_of(const Kind& kind) const;

  const Problem* problem_;
  std::array<Index, kLaneCount> resources_{};
  Lanes unit_share_{};  // What one unit takes of a cycle; 0 in a lane with no resource.
  std::vector<KindLoad> kinds_;
  std::vector<NodeEntry> nodes_;
  std::vector<Arc> arcs_;
};

}  // namespace supersched
