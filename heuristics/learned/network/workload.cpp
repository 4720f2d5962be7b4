#include "heuristics/learned/network/workload.hpp"

#include <bit>
#include <utility>

#include "bounds/edge_lengthening.hpp"
#include "models/limits.hpp"

namespace supersched {
namespace {

/// A unit's share is rounded down to a multiple of one over this, so that sums are exact.
constexpr int kShareSteps = 1024;

bool same_lanes(Lanes a, Lanes b) { return largest_lane(ones_where(a != b)) == 0; }

}  // namespace

Workload::Workload(const Problem& problem) : problem_(&problem), facts_(problem.size()) {
  choose_lanes();
  kinds_.reserve(problem.kinds.size());
  for (const Kind& kind : problem.kinds) kinds_.push_back(load_of(kind));
  arcs_.reserve(problem.graph.edge_count());
  for (Index rank = problem.size() - 1; rank >= 0; --rank) add_node(rank);
}

void Workload::add_node(Index rank) {
  const Index i = problem_->graph.order()[rank];
  const std::span<const Arc> arcs = problem_->graph.successors(i);
  Facts facts{.rank = rank, .first_arc = count_of(arcs_), .arc_count = count_of(arcs)};
  for (const Arc& arc : arcs) {
    const Cycle latency =
        std::min(first_clear_distance(*problem_, i, arc.node, arc.latency), kLongestSeen);
    arcs_.push_back({arc.node, latency});
    facts.latency = std::max(facts.latency, static_cast<std::int16_t>(latency));
    facts.feeds |= unit_of(*problem_, arc.node);
    const Facts& next = facts_[arc.node];
    const Index gap = next.rank - rank - 1;
    if (gap < kNearPlaces) facts.near_descendants |= (next.near_descendants << 1U | 1U) << gap;
  }
  facts.feeds &= ~unit_of(*problem_, i);
  facts.descendants = static_cast<std::int16_t>(std::popcount(facts.near_descendants));
  facts_[i] = facts;
}

void Workload::choose_lanes() {
  std::array<float, limits::kUnitKinds + 1> demand{};
  for (Index i = 0; i < problem_->instruction_count; ++i) {
    for (const Reservation& use : problem_->reservations_of(i)) {
      demand[use.resource] += static_cast<float>(use.amount * use.length);
    }
  }
  const std::span<float> cycles = std::span(demand).first(problem_->resource_count());
  for (Index r = 0; r < count_of(cycles); ++r)
    cycles[r] /= static_cast<float>(problem_->capacity[r]);
  for (int lane = 0; lane < kLaneCount; ++lane) {
    const auto busiest = static_cast<Index>(std::ranges::max_element(cycles) - cycles.begin());
    if (std::exchange(cycles[busiest], 0) == 0) break;
    resources_[lane] = busiest;
    const int steps = kShareSteps / problem_->capacity[busiest];
    unit_share_[lane] = static_cast<float>(steps) / kShareSteps;
  }
}

KindLoad Workload::load_of(const Kind& kind) const {
  KindLoad load{.occupancy = std::min(kind.occupancy, kLongestSeen),
                .serializing = kind.serializing && problem_->capacity.back() > 1};
  for (const Reservation& use : problem_->reservations_of(kind)) {
    for (int lane = 0; lane < kLaneCount; ++lane) {
      if (resources_[lane] != use.resource || unit_share_[lane] == 0) continue;
      const float share = unit_share_[lane] * static_cast<float>(use.amount);
      if (use.offset == 0) load.at_issue[lane] = share;
      if (use.offset + use.length > 1) load.held[lane] = share;
      if (problem_->capacity[use.resource] > kNarrowCapacity) continue;
      if (use.resource == kind.unit) load.narrow_lanes[0] = static_cast<std::uint8_t>(lane);
      if (use.resource == problem_->resource_count() - 1)
        load.narrow_lanes[1] = static_cast<std::uint8_t>(lane);
    }
  }
  load.total = load.at_issue + load.held * static_cast<float>(load.occupancy - 1);
  load.unused = load.total > 0 ? Lanes{} : all_lanes(kFarBelow);
  while (load.same_load < count_of(kinds_) && !same_lanes(kinds_[load.same_load].total, load.total))
    ++load.same_load;
  return load;
}

Lanes Workload::taken(const ListState& state, Cycle cycle) const {
  const auto units = [&](int lane) {
    return static_cast<float>(state.resources().taken(resources_[lane], cycle));
  };
  return Lanes{units(0), units(1), units(2), units(3)} * unit_share_;
}

}  // namespace supersched
