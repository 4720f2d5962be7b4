// Each instruction's distance to one exit, with resources counted.
//
// It is Langevin and Cerny's recursion, cut down to look at only the nearest 64 instructions, so
// that it takes linear time. Like all in this folder it feeds a heuristic, and proves nothing.
#include <bit>

#include "heuristics/learned/network/exit_load.hpp"

namespace supersched {
namespace {

/// The nodes that follow the current one in the graph's order, as far as its near descendants go.
class NearNodes {
 public:
  /// Adds a node before the others.
  void push(const KindLoad& load, Cycle tail) {
    leading_ = leading_ << 1U | static_cast<std::uint64_t>(tail >= 0);
    serializing_ = serializing_ << 1U | static_cast<std::uint64_t>(load.serializing);
    const auto after_end = static_cast<float>(tail + 1 - load.occupancy);
    nodes_[--first_ % kNearPlaces] = {load.total, after_end - load.unused};
  }

  /// Each leading run of the near descendants must issue, the first of them `nearest` cycles on,
  /// and the shortest of their tails follows. Source order stands in for sorting them by tail.
  [[nodiscard]] Cycle tail_by_resources(const KindLoad& own, std::uint64_t near_descendants,
                                        Cycle depth, Cycle nearest) const {
    const std::uint64_t counted = near_descendants & leading_;
    Lanes load = nearest == 0 ? own.at_issue : Lanes{};
    Lanes shortest = all_lanes(-kFarBelow);
    Lanes bound{};
    for (std::uint64_t rest = counted; rest != 0; rest &= rest - 1) {
      const Entry& next = nodes_[(first_ + std::countr_zero(rest)) % kNearPlaces];
      load += next.load;
      shortest = lane_min(shortest, next.after_end);
      bound = lane_max(bound, next.load > 0 ? load + shortest : Lanes{});
    }
    const Cycle serial = depth - (own.serializing ? 0 : 1) + std::popcount(counted & serializing_);
    return std::max(serial, nearest + static_cast<Cycle>(largest_lane(rounded_up(bound))) - 1);
  }

 private:
  struct Entry {
    Lanes load;
    Lanes after_end;  // Its tail is this long once it has let go of its unit.
  };

  std::array<Entry, kNearPlaces> nodes_;  // This is a ring.
  unsigned first_ = 0;
  std::uint64_t leading_ = 0;  // These lead to the exit. The first node has the lowest bit.
  std::uint64_t serializing_ = 0;
};

}  // namespace

std::vector<Reach> reaches_to(const Workload& workload, Index exit) {
  const std::span<const Index> order = workload.problem().graph.order();
  std::vector<Reach> reaches(order.size());
  reaches[exit] = {0, workload.load(exit).serializing ? 0 : 1};
  NearNodes near;  // NOLINT(*-member-init): only what was pushed is read.
  near.push(workload.load(exit), 0);
  for (Index rank = workload.facts(exit).rank - 1; rank >= 0; --rank) {
    const Index i = order[rank];
    const KindLoad& load = workload.load(i);
    const Cycle own = load.serializing ? 0 : 1;
    Reach reach;
    Cycle nearest = kNever;
    int ways = 0;
    for (const Arc& arc : workload.successors(i)) {
      const Reach& next = reaches[arc.node];
      // Whether a successor leads to the exit is hard to predict, so this does not branch on it.
      const Cycle leads = next.tail >= 0 ? ~0 : 0;
      reach.tail = std::max(reach.tail, next.tail + (arc.latency & leads));
      reach.depth = std::max(reach.depth, (next.depth + (arc.latency > 0 ? own : 0)) & leads);
      nearest = std::min(nearest, arc.latency + (kNever & ~leads));
      ways += static_cast<int>(arc.node != exit) & leads;
    }
    if (ways > 1) {
      const std::uint64_t descendants = workload.facts(i).near_descendants;
      reach.tail =
          std::max(reach.tail, near.tail_by_resources(load, descendants, reach.depth, nearest));
    }
    reaches[i] = reach;
    near.push(load, reach.tail);
  }
  return reaches;
}

}  // namespace supersched
