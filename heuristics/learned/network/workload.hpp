// A problem as the learned heuristic's estimates see it: each instruction is a load on the four
// busiest resources, counted in cycles. One of two units for one cycle is 0.5.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "heuristics/learned/network/lanes.hpp"
#include "heuristics/list_state.hpp"

namespace supersched {

/// Longer latencies and occupancies count as this, which bounds the size of the estimates' tables.
inline constexpr Cycle kLongestSeen = 64;
/// A resource with at most this many units is narrow, and the placement keeps track of it.
inline constexpr int kNarrowCapacity = 2;

/// A descendant is near if it is at most this many places further on in the graph's order.
inline constexpr Index kNearPlaces = 64;

/// Each resource has a bit.
using ResourceSet = std::uint64_t;

inline ResourceSet unit_of(const Problem& problem, Index node) {
  const Index unit = problem.kind_of(node).unit;
  return unit == kNoUnit ? 0 : ResourceSet{1} << unit;
}

struct KindLoad {
  Lanes at_issue{};
  Lanes held{};  ///< It takes this in each later cycle of its occupancy.
  Lanes total{};
  Lanes unused{};  ///< This is kFarBelow in the lanes that it leaves alone, and otherwise 0.
  Cycle occupancy = 1;
  bool serializing = false;  ///< It keeps others out, so on a single-issue machine this is false.
  Index same_load = 0;       ///< This is the first kind with the same total.
  /// These are the lanes of its unit and of the issue slots, or kLaneCount if they are not narrow.
  std::array<std::uint8_t, 2> narrow_lanes{kLaneCount, kLaneCount};
};

class Workload {
 public:
  struct Facts {
    /// Bit b is set if the node b + 1 places further on in the graph's order is a descendant.
    std::uint64_t near_descendants = 0;
    ResourceSet feeds = 0;  ///< Its successors run on these units, other than its own.
    Index rank = 0;         ///< This is its place in the graph's order.
    Index first_arc = 0;
    Index arc_count = 0;
    std::int16_t descendants = 0;  ///< Only the near ones count.
    std::int16_t latency = 0;      ///< This is its longest to a successor.
  };

  /// The problem outlives it.
  explicit Workload(const Problem& problem);

  [[nodiscard]] const Problem& problem() const { return *problem_; }
  [[nodiscard]] const KindLoad& load(Index node) const {
    return kinds_[problem_->nodes[node].kind];
  }
  [[nodiscard]] const Facts& facts(Index node) const { return facts_[node]; }
  /// Their latencies are lengthened where the two ends cannot be that close.
  [[nodiscard]] std::span<const Arc> successors(Index node) const {
    return std::span(arcs_).subspan(facts_[node].first_arc, facts_[node].arc_count);
  }

  /// One unit is this share of its resource. A lane with no resource has 0.
  [[nodiscard]] Lanes unit_share() const { return unit_share_; }
  [[nodiscard]] Lanes taken(const ListState& state, Cycle cycle) const;

 private:
  void choose_lanes();
  [[nodiscard]] KindLoad load_of(const Kind& kind) const;
  void add_node(Index rank);

  const Problem* problem_;
  std::array<Index, kLaneCount> resources_{};
  Lanes unit_share_{};
  std::vector<KindLoad> kinds_;
  std::vector<Facts> facts_;
  std::vector<Arc> arcs_;
};

}  // namespace supersched
