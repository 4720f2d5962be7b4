// Each instruction's distance to one exit, with resources counted.
//
// It is Langevin and Cerny's recursion, cut down to look at only the nearest 64 instructions, so
// that it takes linear time. Like all in this folder it feeds a heuristic, and proves nothing.
#include <bit>

#include "heuristics/learned/network/exit_load.hpp"

namespace supersched {
namespace {

/// Each leading run of the near descendants must issue, the first of them `nearest` cycles on, and
/// the shortest of their tails follows. Source order stands in for sorting them by tail.
Cycle tail_by_resources(const Workload& workload, std::span<const Reach> reaches, Index node,
                        Cycle nearest) {
  const Workload::Facts& facts = workload.facts(node);
  const std::span<const Index> following = workload.problem().graph.order().subspan(facts.rank + 1);
  const KindLoad& own = workload.load(node);
  Lanes load = nearest == 0 ? own.at_issue : Lanes{};
  Lanes shortest = all_lanes(-kFarBelow);
  Lanes bound{};
  Cycle serial = reaches[node].depth - (own.serializing ? 0 : 1);
  for (std::uint64_t rest = facts.near_descendants; rest != 0; rest &= rest - 1) {
    const Index i = following[std::countr_zero(rest)];
    if (reaches[i].tail < 0) continue;
    const KindLoad& next = workload.load(i);
    const auto after_end = static_cast<float>(reaches[i].tail + 1 - next.occupancy);
    load += next.total;
    shortest = lane_min(shortest, after_end - next.unused);
    bound = lane_max(bound, next.unused < 0 ? Lanes{} : load + shortest);
    serial += static_cast<Cycle>(next.serializing);
  }
  return std::max(serial, nearest + static_cast<Cycle>(largest_lane(rounded_up(bound))) - 1);
}

}  // namespace

std::vector<Reach> reaches_to(const Workload& workload, Index exit) {
  const std::span<const Index> order = workload.problem().graph.order();
  std::vector<Reach> reaches(order.size());
  reaches[exit] = {0, workload.load(exit).serializing ? 0 : 1};
  for (Index rank = workload.facts(exit).rank - 1; rank >= 0; --rank) {
    const Index i = order[rank];
    const Cycle own = workload.load(i).serializing ? 0 : 1;
    Reach reach;
    Cycle nearest = kNever;
    int ways = 0;
    for (const Arc& arc : workload.successors(i)) {
      const Reach& next = reaches[arc.node];
      if (next.tail < 0) continue;
      reach.tail = std::max(reach.tail, next.tail + arc.latency);
      reach.depth = std::max(reach.depth, next.depth + (arc.latency > 0 ? own : 0));
      nearest = std::min(nearest, arc.latency);
      ways += static_cast<int>(arc.node != exit);
    }
    reaches[i] = reach;
    if (ways > 1) {
      reaches[i].tail = std::max(reach.tail, tail_by_resources(workload, reaches, i, nearest));
    }
  }
  return reaches;
}

}  // namespace supersched
