#include "heuristics/learned/network/glance.hpp"

#include <ranges>

#include "heuristics/learned/network/input_names.hpp"
#include "heuristics/learned/network/scaling.hpp"

namespace supersched {
namespace {

constexpr float kTotalScale = 0.5F;
/// The exit that loses most is rehearsed with a deadline this much sooner.
constexpr Cycle kPull = 3;

/// Measures rehearsals against the exits' bounds, and keeps each option's best.
class Critic {
 public:
  Critic(std::span<const WatchedExit> watched, const WatchedBounds& bounds)
      : watched_(watched), bounds_(bounds) {}

  RehearsalInputs review(const Rehearsal& rehearsal) {
    RehearsalInputs inputs{};
    for (Index k = count_of(watched_) - 1; k >= 0; --k) {
      inputs.of_next_exit = lane_max(rehearsal.exits[k], bounds_.after[k]) - bounds_.before[k];
      inputs.cost += kShareScale * watched_[k].stake * inputs.of_next_exit;
      inputs.cycles += inputs.of_next_exit;
    }
    inputs.total = kTotalScale * over_smallest(rehearsal.total);
    if (smallest_lane(inputs.cost) < smallest_lane(best_.cost)) keep_exits(rehearsal, inputs.cost);
    const auto is_better = inputs.cost < best_.cost;
    for (const auto part : {&RehearsalInputs::cost, &RehearsalInputs::cycles,
                            &RehearsalInputs::of_next_exit, &RehearsalInputs::total}) {
      best_.*part = is_better ? inputs.*part : best_.*part;
    }
    return compared(inputs);
  }

  [[nodiscard]] RehearsalInputs best() const { return compared(best_); }
  /// The exits have these cycles in the best rehearsal of any option.
  [[nodiscard]] const PerExit<Cycle>& best_exits() const { return best_exits_; }

  [[nodiscard]] Index exit_that_loses_most() const {
    const auto loss = [&](Index k) {
      return watched_[k].stake * (static_cast<float>(best_exits_[k]) - bounds_.before[k]);
    };
    return std::ranges::max(std::views::iota(0, count_of(watched_)), {}, loss);
  }

 private:
  static RehearsalInputs compared(RehearsalInputs inputs) {
    inputs.extra_cost = kExtraCostScale * over_smallest(inputs.cost);
    inputs.has_least_cost = is_largest(-inputs.cost);
    inputs.relative_extra_cost = share_of_largest(inputs.extra_cost);
    return inputs;
  }

  void keep_exits(const Rehearsal& rehearsal, PerOption costs) {
    Index c = 0;
    while (costs[c] > smallest_lane(costs)) ++c;
    for (Index k = 0; k < count_of(watched_); ++k)
      best_exits_[k] = static_cast<Cycle>(std::max(rehearsal.exits[k][c], bounds_.after[k][c]));
  }

  std::span<const WatchedExit> watched_;
  const WatchedBounds& bounds_;
  RehearsalInputs best_{.cost = all_lanes(-kFarBelow)};
  PerExit<Cycle> best_exits_{};
};

void describe_slacks(const OpenExits& exits, const WatchedBounds& bounds,
                     const Shortlist& shortlist, GlanceOptionInputs& own) {
  const Index heaviest = exits.heaviest();
  own.least_slack = all_lanes(kNever);
  for (Index k = 0; k < count_of(exits.watched()); ++k) {
    const WatchedExit& exit = exits.watched()[k];
    const auto tail = [&](Index c) {
      const Option node = shortlist.options[c];
      return static_cast<float>(node ? exit.load.tail(*node) : -kNever);
    };
    const PerOption slack = bounds.before[k] - PerOption{tail(0), tail(1), tail(2), tail(3)};
    const float weight = kShareScale * exit.stake;
    own.preceded += weight * ones_where(slack < -kFarBelow);
    own.critical += weight * ones_where(slack < 1);
    own.urgency += weight / (1 + lane_max(slack, PerOption{}));
    own.least_slack = lane_min(own.least_slack, slack);
    if (k == 0) own.next_slack = slack;
    if (k == heaviest) own.heaviest_slack = slack;
    own.last_slack = slack;
  }
  own.is_most_urgent = is_largest(own.urgency);
}

void describe_instructions(const Workload& workload, const Shortlist& shortlist,
                           GlanceOptionInputs& own) {
  own.place_in_shortlist = PerOption{0, 1, 2, 3};
  for (Index c = 0; c < shortlist.size; ++c) {
    const Option node = shortlist.options[c];
    own.waits[c] = node ? 0 : 1;
    if (!node) continue;
    const Workload::Facts& facts = workload.facts(*node);
    own.serializes[c] = workload.load(*node).serializing ? 1 : 0;
    own.cycles_held[c] = static_cast<float>(workload.load(*node).occupancy - 1);
    own.descendants[c] = kDescendantsScale * static_cast<float>(facts.descendants);
    own.successors[c] = static_cast<float>(facts.arc_count);
    own.latency[c] = facts.latency;
  }
}

GlanceSharedInputs::Bound describe_bound(const ExitLoad& exit, float bound) {
  return {kBoundScale * bound, bound - static_cast<float>(exit.tail(exit.pending().back())),
          bound - largest_lane(exit.remaining()), exit.serializing()};
}

}  // namespace

// NOLINTNEXTLINE(*-member-init): describe() rehearses the other order.
Glance::Glance(const ListState& state, OpenExits& exits, const Shortlist& shortlist)
    : state_(state), exits_(exits), shortlist_(shortlist), cycle_load_(exits.workload(), state) {
  for (Index k = 0; k < count_of(exits.watched()); ++k) {
    rough_.before[k] = static_cast<float>(exits.watched()[k].load.rough_bound(cycle_load_));
    rough_.after[k] = all_lanes(rough_.before[k]);
  }
  exits.placement().start(exits.workload(), state, shortlist);
  in_turn_ = rehearse_from(exits, 0);
}

std::optional<Index> Glance::flawless_option() const {
  if (!in_turn_.is_whole) return std::nullopt;
  PerOption delay{};
  for (Index k = 0; k < count_of(exits_.watched()); ++k)
    delay = lane_max(delay, in_turn_.exits[k] - rough_.before[k]);
  for (Index c = 0; c < shortlist_.size; ++c) {
    if (delay[c] == 0) return c;
  }
  return std::nullopt;
}

void Glance::describe(Inputs& inputs) {
  const std::span<const WatchedExit> watched = exits_.watched();
  const Index heaviest = exits_.heaviest();
  heaviest_first_ = heaviest == 0 ? in_turn_ : rehearse_from(exits_, heaviest);
  Critic critic(watched, rough_);
  GlanceOptionInputs own{.in_turn = critic.review(in_turn_),
                         .heaviest_first = critic.review(heaviest_first_),
                         .best = critic.best()};
  own.is_on_time = ones_where(own.best.cycles == 0);
  own.extra_cycles = over_smallest(own.best.cycles);
  describe_slacks(exits_, rough_, shortlist_, own);
  describe_instructions(exits_.workload(), shortlist_, own);
  const Index last = count_of(watched) - 1;
  const GlanceSharedInputs shared{
      .cycle_has_begun = largest_lane(cycle_load_.taken) > 0 ? 1.F : 0.F,
      .held_after_this_cycle = largest_lane(cycle_load_.busy - cycle_load_.taken),
      .inverse_issue_width = kShareScale / static_cast<float>(state_.problem().capacity.back()),
      .available = kBoundScale * static_cast<float>(state_.available().size()),
      .later_exits = static_cast<float>(last),
      .next_exit_weight = kShareScale * watched.front().stake,
      .heaviest_exit_weight = kShareScale * watched[heaviest].stake,
      .rehearsal_is_whole = in_turn_.is_whole ? 1.F : 0.F,
      .next = describe_bound(watched.front().load, rough_.before[0]),
      .last = describe_bound(watched.back().load, rough_.before[last])};
  inputs.options = shortlist_.size;
  squash(shared, std::span(inputs.shared).last<kGlanceInputs.shared>());
  squash(own, std::span(inputs.own).last<kGlanceInputs.own>());
}

void Glance::describe_closely(Inputs& inputs) {
  const std::span<const WatchedExit> watched = exits_.watched();
  const WatchedBounds bounds = describe_relaxations(state_, exits_, shortlist_, inputs);
  Critic critic(watched, bounds);
  critic.review(in_turn_);
  critic.review(heaviest_first_);
  DeadlineInputs own{.as_achieved = critic.review(rehearse_for(exits_, critic.best_exits()))};
  PerExit<Cycle> deadlines = critic.best_exits();
  deadlines[critic.exit_that_loses_most()] -= kPull;
  own.pulled =
      watched.size() == 1 ? own.as_achieved : critic.review(rehearse_for(exits_, deadlines));
  own.best = critic.best();

  PerOption least{};
  for (Index k = count_of(watched) - 1; k >= 0; --k)
    least += kShareScale * watched[k].stake * (bounds.after[k] - bounds.before[k]);
  own.avoidable_share = share_of(over_smallest(own.best.cost), own.best.cost);
  own.share_over_bound = share_of(own.best.cost - least, own.best.cost);
  own.cannot_win = ones_where(least >= smallest_lane(own.best.cost));
  own.must_lose = ones_where(least > smallest_lane(own.best.cost));
  squash(own, std::span(inputs.own).subspan<kRelaxationInputs.own, kDeadlineInputs.own>());
}

}  // namespace supersched
