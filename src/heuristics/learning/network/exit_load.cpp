#include "supersched/heuristics/learning/network/exit_load.hpp"

#include <bit>

namespace supersched {
namespace {

/// Work with a tail that much shorter than the longest counts only in the total.
constexpr Index kLevelsScanned = 32;

Cycle whole_cycles(float cycles) {
  const auto truncated = static_cast<Cycle>(cycles);
  return truncated + static_cast<Cycle>(static_cast<float>(truncated) < cycles);
}

}  // namespace

/// The resource bounds by level, from the longest tail down. The last level is all the work.
struct ExitLoad::Profile {
  Index levels;
  std::array<Lanes, kLevelsScanned + 2> above;  // The highest bound before each level.
  std::array<Lanes, kLevelsScanned + 2> below;  // The highest from each level on.
};

ExitLoad::ExitLoad(const Workload& workload, Index exit, const Schedule& cycles)
    : workload_(&workload), nodes_(cycles.size()) {
  find_tails(exit);
  count_all(cycles);
}

void ExitLoad::find_tails(Index exit) {
  const std::span<const Index> order = workload_->problem().graph.order();
  nodes_[exit] = {0, workload_->load(exit).serializing ? 0 : 1};
  for (Index rank = workload_->rank(exit) - 1; rank >= 0; --rank) {
    const Index i = order[rank];
    const Cycle own = workload_->load(i).serializing ? 0 : 1;
    Entry entry;
    Cycle nearest = kNever;
    int ways = 0;
    for (const Arc& arc : workload_->successors(i)) {
      const Entry& next = nodes_[arc.node];
      if (next.tail < 0) continue;
      entry.tail = std::max(entry.tail, next.tail + arc.latency);
      entry.depth = std::max(entry.depth, next.depth + (arc.latency > 0 ? own : 0));
      nearest = std::min(nearest, arc.latency);
      ways += static_cast<int>(arc.node != exit);
    }
    nodes_[i] = entry;
    if (ways > 1) nodes_[i].tail = std::max(entry.tail, tail_by_resources(i, nearest));
  }
}

/// Each leading run of the near descendants must issue, the first of them `nearest` cycles on, and
/// the shortest of their tails follows. Source order stands in for sorting them by tail.
Cycle ExitLoad::tail_by_resources(Index node, Cycle nearest) const {
  const Index* following = workload_->problem().graph.order().data() + workload_->rank(node) + 1;
  const KindLoad& own = workload_->load(node);
  Lanes load = nearest == 0 ? own.at_issue : Lanes{};
  Lanes shortest = all_lanes(-kFarBelow);
  Lanes bound{};
  Cycle serial = nodes_[node].depth - (own.serializing ? 0 : 1);
  for (std::uint64_t rest = workload_->near_descendants(node); rest != 0; rest &= rest - 1) {
    const Index i = following[std::countr_zero(rest)];
    if (nodes_[i].tail < 0) continue;
    const KindLoad& next = workload_->load(i);
    load += next.total;
    shortest =
        lane_min(shortest, static_cast<float>(nodes_[i].tail + 1 - next.occupancy) - next.unused);
    bound = lane_max(bound, next.unused < 0 ? Lanes{} : load + shortest);
    serial += static_cast<Cycle>(next.serializing);
  }
  return std::max(serial, nearest + whole_cycles(largest_lane(bound)) - 1);
}

void ExitLoad::merge(std::span<const ExitLoad* const> exits, std::span<const Cycle> bounds,
                     const Schedule& cycles) {
  workload_ = exits.back()->workload_;
  nodes_ = exits.back()->nodes_;
  for (std::size_t k = 0; k + 1 < exits.size(); ++k) {
    const Cycle lead = std::clamp(bounds.back() - bounds[k], 0, kLongestSeen * count_of(nodes_));
    for (Index i = 0; i < count_of(nodes_); ++i) {
      nodes_[i].tail = std::max(nodes_[i].tail, exits[k]->tail(i) + lead);
    }
  }
  count_all(cycles);
}

void ExitLoad::count_all(const Schedule& cycles) {
  Cycle longest = 0;
  due_ = 0;
  shortest_tails_ = all_lanes(-kFarBelow);
  for (Index i = 0; i < count_of(nodes_); ++i) {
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
  remaining_ = Lanes{};
  serializing_ = 0;
  for (Index i = 0; i < count_of(nodes_); ++i) {
    if (tail(i) >= 0 && cycles[i] == kUnscheduled) count(i, 1);
  }
}

void ExitLoad::count(Index node, float sign) {
  const KindLoad& load = workload_->load(node);
  const Cycle top = tail(node);
  if (top >= count_of(levels_)) return;  // It has no load in any lane, so its level has gone.
  levels_[top] += sign * load.at_issue;
  const Cycle later = std::min(load.occupancy - 1, top);
  for (Cycle k = 1; k <= later; ++k) levels_[top - k] += sign * load.held;
  remaining_ += sign * (load.at_issue + load.held * static_cast<float>(later));
  serializing_ += load.serializing ? sign : 0;
}

void ExitLoad::remove(Index node, Cycle cycle) {
  if (tail(node) < 0) return;
  due_ = std::max(due_, cycle + tail(node));
  count(node, -1);
  while (levels_.size() > 1 && largest_lane(levels_.back()) <= 0) levels_.pop_back();
}

Cycle ExitLoad::rough_bound(const Moment& moment) const {
  const Cycle by_load = whole_cycles(largest_lane(moment.busy + remaining_));
  return std::max({due_ - moment.state.now(), count_of(levels_) - 1, by_load - 1});
}

void ExitLoad::scan(const Moment& moment, Profile& profile) const {
  const Index top = count_of(levels_) - 1;
  const Index scanned = std::min(top + 1, kLevelsScanned);
  const Lanes none = all_lanes(kFarBelow);
  Lanes finish = moment.busy + static_cast<float>(top);
  profile.above[0] = none;
  for (Index j = 0; j < scanned; ++j) {
    const Lanes level = levels_[top - j];
    finish += level - 1;
    profile.below[j] = level > 0 ? finish : none;
    profile.above[j + 1] = lane_max(profile.above[j], profile.below[j]);
  }
  profile.below[scanned] = remaining_ > 0 ? moment.busy + remaining_ + shortest_tails_ - 1 : none;
  if (scanned > top) profile.below[scanned] = none;
  profile.above[scanned + 1] = lane_max(profile.above[scanned], profile.below[scanned]);
  for (Index j = scanned - 1; j >= 0; --j) {
    profile.below[j] = lane_max(profile.below[j], profile.below[j + 1]);
  }
  profile.levels = scanned + 1;
}

void ExitLoad::forecast(const Moment& moment, std::span<const Option> options,
                        Forecast& result) const {
  Profile profile;  // NOLINT(cppcoreguidelines-pro-type-member-init): scan() fills what is read.
  scan(moment, profile);
  const ListState& state = moment.state;
  const auto deepest = [&](std::span<const Index> nodes) {
    Cycle depth = 0;
    for (const Index i : nodes) depth = std::max(depth, nodes_[i].depth);
    return static_cast<float>(depth);
  };
  const float blocked = deepest(state.available().subspan(state.ready().size()));
  const float depth = std::max(blocked, deepest(state.ready()));
  const float serial = serializing_ + depth - 1;

  const Index top = count_of(levels_) - 1;
  const Lanes overall = profile.above[profile.levels];
  result.by_path = static_cast<float>(std::max(due_ - state.now(), top));
  result.by_resource = largest_lane(overall);
  result.by_serializing = serial;
  result.bound = whole_cycles(std::max({result.by_path, result.by_resource, serial}));
  result.bottleneck = 0;
  while (overall[result.bottleneck] < result.by_resource) ++result.bottleneck;

  const auto bound = static_cast<float>(result.bound);
  for (std::size_t c = 0; c < options.size(); ++c) {
    Effect effect{.slack = -kFarBelow, .relief = kFarBelow, .serial = serial + 1, .depth = depth};
    Lanes pushed = overall + 1 - moment.taken;
    if (const Option node = options[c]) {
      const KindLoad& load = workload_->load(*node);
      Index level = profile.levels;
      effect.precedes = tail(*node) >= 0;
      if (effect.precedes) {
        level = std::clamp(top - tail(*node), 0, profile.levels - 1);
        effect.slack = bound - static_cast<float>(tail(*node));
        effect.relief = largest_lane(profile.below[level] + load.unused) - bound;
        effect.depth -= static_cast<float>(nodes_[*node].depth);
      }
      if (load.serializing ? effect.precedes : blocked < depth) effect.serial = serial;
      pushed = profile.above[level] + load.total + load.unused;
    }
    effect.pressure = largest_lane(pushed) - bound;
    effect.serial -= bound;
    effect.delay =
        static_cast<float>(whole_cycles(std::max({0.F, effect.pressure, effect.serial})));
    result.effects[c] = effect;
  }
}

}  // namespace supersched
