#include "supersched/heuristics/learning/network/workload.hpp"

#include "supersched/bounds/edge_lengthening.hpp"
#include "supersched/models/limits.hpp"

namespace supersched {

Workload::Workload(const Problem& problem) : problem_(&problem), nodes_(problem.size()) {
  choose_lanes();
  kinds_.reserve(problem.kinds.size());
  for (const Kind& kind : problem.kinds) kinds_.push_back(load_of(kind));
  arcs_.reserve(problem.graph.edge_count());
  for (Index rank = problem.size() - 1; rank >= 0; --rank) {
    const Index i = problem.graph.order()[rank];
    const std::span<const Arc> arcs = problem.graph.successors(i);
    NodeEntry entry{.rank = rank, .first_arc = count_of(arcs_), .arc_count = count_of(arcs)};
    for (const Arc& arc : arcs) {
      const Cycle latency = first_clear_distance(problem, i, arc.node, arc.latency);
      arcs_.push_back({arc.node, std::min(latency, kLongestSeen)});
      const NodeEntry& next = nodes_[arc.node];
      const Index gap = next.rank - rank - 1;
      if (gap < 64) entry.near |= (next.near << 1U | 1U) << gap;
    }
    nodes_[i] = entry;
  }
}

void Workload::choose_lanes() {
  std::array<float, limits::kUnitKinds + 1> demand{};
  for (Index i = 0; i < problem_->instruction_count; ++i) {
    for (const Reservation& use : problem_->reservations_of(i)) {
      demand[use.resource] += static_cast<float>(use.amount * use.length);
    }
  }
  const std::span<float> cycles = std::span(demand).first(problem_->resource_count());
  for (Index r = 0; r < count_of(cycles); ++r) {
    cycles[r] /= static_cast<float>(problem_->capacity[r]);
  }
  for (int lane = 0; lane < kLaneCount; ++lane) {
    const auto busiest = std::ranges::max_element(cycles);
    if (*busiest == 0) break;
    *busiest = 0;
    resources_[lane] = static_cast<Index>(busiest - cycles.begin());
    // A multiple of 1/1024, rounded down, so that sums are exact and never overstate.
    const int steps = 1024 / problem_->capacity[resources_[lane]];
    unit_share_[lane] = static_cast<float>(steps) / 1024;
  }
}

KindLoad Workload::load_of(const Kind& kind) const {
  KindLoad load{.occupancy = std::min(kind.occupancy, kLongestSeen),
                .serializing = kind.serializing};
  for (const Reservation& use : problem_->reservations_of(kind)) {
    for (int lane = 0; lane < kLaneCount; ++lane) {
      if (resources_[lane] != use.resource) continue;
      const float share = unit_share_[lane] * static_cast<float>(use.amount);
      if (use.offset == 0) load.at_issue[lane] = share;
      if (use.offset + use.length > 1) load.held[lane] = share;
    }
  }
  load.total = load.at_issue + load.held * static_cast<float>(load.occupancy - 1);
  load.unused = load.total > 0 ? Lanes{} : all_lanes(kFarBelow);
  return load;
}

Lanes Workload::taken(const ListState& state, Cycle cycle) const {
  const auto units = [&](int lane) {
    return static_cast<float>(state.resources().taken(resources_[lane], cycle));
  };
  return Lanes{units(0), units(1), units(2), units(3)} * unit_share_;
}

}  // namespace supersched
