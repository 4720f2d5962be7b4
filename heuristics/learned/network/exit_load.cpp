#include "heuristics/learned/network/exit_load.hpp"

#include <numeric>

namespace supersched {
namespace {

/// Work with a tail this much shorter than the longest counts only in the total.
constexpr Index kLevelsScanned = 32;
/// Only this many of the most urgent instructions are placed.
constexpr std::size_t kMostPlaced = 32;

}  // namespace

CycleLoad::CycleLoad(const Workload& workload, const ListState& of_state)
    : state(of_state), taken(workload.taken(state, state.now())), busy(taken) {
  for (Cycle c = 1; c < kLongestSeen; ++c) {
    const Lanes held = workload.taken(state, state.now() + c);
    if (largest_lane(held) == 0) break;
    busy += held;
  }
}

void ExitLoad::merge(std::span<const ExitLoad* const> exits, std::span<const Cycle> leads) {
  workload_ = exits.back()->workload_;
  reaches_ = exits.back()->reaches_;
  for (std::size_t k = 0; k + 1 < exits.size(); ++k) {
    const Cycle lead = std::clamp(leads[k], 0, kLongestSeen * count_of(reaches_));
    for (Index i = 0; i < count_of(reaches_); ++i) {
      reaches_[i].tail = std::max(reaches_[i].tail, exits[k]->tail(i) + lead);
    }
  }
  forget_count();
}

void ExitLoad::count(const Schedule& cycles) {
  Cycle longest = 0;
  due_ = 0;
  shortest_tails_ = all_lanes(-kFarBelow);
  for (Index i = 0; i < count_of(reaches_); ++i) {
    if (tail(i) < 0) continue;
    const Lanes own = static_cast<float>(tail(i)) - workload_->load(i).unused;
    shortest_tails_ = lane_min(shortest_tails_, own);
    if (cycles[i] == kUnscheduled) {
      longest = std::max(longest, tail(i));
    } else {
      due_ = std::max(due_, cycles[i] + tail(i));
    }
  }
  levels_.assign(longest + 1, Lanes{});
  places_.assign(longest + 1, 0);
  remaining_ = Lanes{};
  serializing_ = 0;
  const auto is_pending = [&](Index i) { return tail(i) >= 0 && cycles[i] == kUnscheduled; };
  for (Index i = 0; i < count_of(reaches_); ++i) {
    if (!is_pending(i)) continue;
    add_load(i, 1);
    ++places_[tail(i)];
  }
  std::partial_sum(places_.begin(), places_.end(), places_.begin());
  pending_.resize(places_.back());
  for (const Index i : workload_->problem().graph.order()) {
    if (is_pending(i)) pending_[--places_[tail(i)]] = i;
  }
}

void ExitLoad::add_load(Index node, float sign) {
  const KindLoad& load = workload_->load(node);
  const Cycle top = tail(node);
  levels_[top] += sign * load.at_issue;
  const Cycle later = std::min(load.occupancy - 1, top);
  for (Cycle k = 1; k <= later; ++k) levels_[top - k] += sign * load.held;
  remaining_ += sign * (load.at_issue + load.held * static_cast<float>(later));
  serializing_ += load.serializing ? sign : 0;
}

void ExitLoad::remove(Index node, Cycle cycle) {
  if (!counted() || tail(node) < 0) return;
  due_ = std::max(due_, cycle + tail(node));
  add_load(node, -1);
  pending_.erase(std::find(pending_.rbegin(), pending_.rend(), node).base() - 1);
  levels_.resize(pending_.empty() ? 1 : tail(pending_.back()) + 1);
}

Cycle ExitLoad::rough_bound(const CycleLoad& cycle_load) const {
  const auto by_load = static_cast<Cycle>(largest_lane(rounded_up(cycle_load.busy + remaining_)));
  return std::max({due_ - cycle_load.state.now(), count_of(levels_) - 1, by_load - 1});
}

std::span<const Index> ExitLoad::most_urgent() const {
  return std::span(pending_).last(std::min(pending_.size(), kMostPlaced));
}

PerOption ExitLoad::reached(const Placement& placement, std::span<const Index> nodes) const {
  PerOption latest{};
  for (const Index i : nodes) {
    latest = lane_max(latest, placement.cycle_of(i) + static_cast<float>(tail(i)));
  }
  return latest;
}

/// The work with a tail of at least t must all issue, and then t cycles must pass.
void ExitLoad::estimate_resources(const CycleLoad& cycle_load, const Shortlist& shortlist,
                                  ExitEstimate& result) const {
  const Index top = count_of(levels_) - 1;
  const Index scanned = std::min(top + 1, kLevelsScanned);
  const Lanes none = all_lanes(kFarBelow);
  // NOLINTBEGIN(*-member-init): only the scanned part is used.
  std::array<Lanes, kLevelsScanned + 2> above;  // Each has the highest bound before its level.
  std::array<Lanes, kLevelsScanned + 2> below;  // Each has the highest from its level on.
  // NOLINTEND(*-member-init)
  Lanes finish = cycle_load.busy + static_cast<float>(top);
  above[0] = none;
  for (Index j = 0; j < scanned; ++j) {
    finish += levels_[top - j] - 1;
    below[j] = levels_[top - j] > 0 ? finish : none;
    above[j + 1] = lane_max(above[j], below[j]);
  }
  const Lanes of_all = remaining_ > 0 ? cycle_load.busy + remaining_ + shortest_tails_ - 1 : none;
  below[scanned] = scanned > top ? none : of_all;
  below[scanned + 1] = none;
  const Lanes overall = above[scanned + 1] = lane_max(above[scanned], below[scanned]);
  for (Index j = scanned - 1; j >= 0; --j) below[j] = lane_max(below[j], below[j + 1]);

  result.by_resource = largest_lane(overall);
  result.bottleneck = 0;
  while (overall[result.bottleneck] < result.by_resource) ++result.bottleneck;
  OptionEffects& effects = result.effects;
  effects.relief = none;
  effects.pressure =
      all_lanes(largest_lane(overall + 1 - cycle_load.taken));  // Waiting keeps this.
  for (Index c = 0; c < kMostOptions; ++c) {
    const Option node = shortlist.options[c];
    if (!node) continue;
    const KindLoad& load = workload_->load(*node);
    const Index level = tail(*node) < 0 ? scanned + 1 : std::min(top - tail(*node), scanned);
    effects.relief[c] = largest_lane(below[level] + load.unused);
    effects.pressure[c] = largest_lane(above[level] + load.total + load.unused);
  }
}

/// Each serializing instruction needs a cycle, and so does each link of a chain of others.
void ExitLoad::estimate_chains(const ListState& state, const Shortlist& shortlist,
                               ExitEstimate& result) const {
  const auto deepest = [&](std::span<const Index> nodes) {
    Cycle depth = 0;
    for (const Index i : nodes) depth = std::max(depth, reaches_[i].depth);
    return static_cast<float>(depth);
  };
  const float blocked = deepest(state.available().subspan(state.ready().size()));
  const float depth = std::max(blocked, deepest(state.ready()));
  result.by_path = static_cast<float>(std::max(due_ - state.now(), count_of(levels_) - 1));
  result.by_serializing = serializing_ + depth - 1;
  OptionEffects& effects = result.effects;
  effects.slack = all_lanes(kNever);
  effects.depth = all_lanes(depth);
  effects.serial = all_lanes(result.by_serializing + 1);
  for (Index c = 0; c < kMostOptions; ++c) {
    const Option node = shortlist.options[c];
    if (!node) continue;
    const Reach& reach = reaches_[*node];
    effects.slack[c] = static_cast<float>(-reach.tail);
    effects.depth[c] -= static_cast<float>(reach.depth);
    const bool advances = workload_->load(*node).serializing ? reach.tail >= 0 : blocked < depth;
    effects.serial[c] -= static_cast<float>(advances);
  }
}

ExitEstimate ExitLoad::estimate(const CycleLoad& cycle_load, const Shortlist& shortlist,
                                Placement& placement) const {
  ExitEstimate result{};
  estimate_resources(cycle_load, shortlist, result);
  estimate_chains(cycle_load.state, shortlist, result);
  placement.place(most_urgent());
  OptionEffects& effects = result.effects;
  effects.placed = reached(placement, most_urgent());
  result.bound = largest_lane(rounded_up(Lanes{
      result.by_path, result.by_resource, result.by_serializing, smallest_lane(effects.placed)}));
  effects.slack += result.bound;
  for (PerOption* effect : {&effects.relief, &effects.pressure, &effects.serial, &effects.placed}) {
    *effect -= result.bound;
  }
  effects.delay = lane_max(lane_max(rounded_up(effects.pressure), effects.serial),
                           lane_max(effects.placed, PerOption{}));
  return result;
}

}  // namespace supersched
