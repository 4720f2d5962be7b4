#include "heuristics/learned/network/relaxations.hpp"

#include "heuristics/learned/network/input_names.hpp"
#include "heuristics/learned/network/scaling.hpp"

namespace supersched {
namespace {

/// It is 1 at a margin of 0, and falls fast as the margin grows.
PerOption closeness(PerOption margin) { return 1 / (1 + margin * margin); }

PerOption precedes(const ExitEstimate& exit) { return ones_where(exit.effects.slack < -kFarBelow); }

/// This is ListState::earliest() without the block's `from`, which a walk to the state lacks.
Cycle earliest_without_from(const ListState& state, Index node) {
  const Problem& problem = state.problem();
  const bool exact = state.earliest(node) > problem.from || problem.nodes[node].pinned;
  return exact ? state.earliest(node) : state.operands_ready(node);
}

class Describer {
 public:
  Describer(const ListState& state, OpenExits& exits, const Shortlist& shortlist)
      : state_(state),
        workload_(exits.workload()),
        watched_(exits.watched()),
        shortlist_(shortlist),
        cycle_load_(workload_, state),
        heaviest_(exits.heaviest()) {
    estimate_exits(exits);
    describe_state();
    describe_main_exits();
    sum_over_exits();
    compare_placements();
    for (Index c = 0; c < shortlist.size; ++c) {
      own_.waits[c] = shortlist.options[c] ? 0 : 1;
      if (shortlist.options[c]) describe_instruction(c, *shortlist.options[c]);
    }
    own_.place_in_shortlist = PerOption{0, 1, 2, 3};
    sum_idle_time();
  }

  void write(Inputs& inputs) const {
    inputs.options = shortlist_.size;
    squash(shared_, std::span(inputs.shared).first<kRelaxationInputs.shared>());
    squash(own_, std::span(inputs.own).first<kRelaxationInputs.own>());
  }

  [[nodiscard]] WatchedBounds bounds() const {
    WatchedBounds bounds{};
    for (Index k = 0; k <= last(); ++k) {
      bounds.before[k] = estimates_[k].bound;
      bounds.after[k] = estimates_[k].bound + estimates_[k].effects.delay;
    }
    return bounds;
  }

 private:
  void estimate_exits(OpenExits& exits) {
    Placement& placement = exits.placement();
    placement.start(workload_, state_, shortlist_);
    // The heaviest comes last, so that its placement is still there.
    for (Index k = heaviest_ + 1; k <= heaviest_ + count_of(watched_); ++k) {
      const Index turn = k > last() ? k - count_of(watched_) : k;
      estimates_[turn] = watched_[turn].load.estimate(cycle_load_, shortlist_, placement);
    }
    own_.lateness.fill(lateness(placement, watched_[heaviest_].load));

    std::array<Cycle, kMostWatched> leads{};
    for (Index k = 0; k < last(); ++k) {
      leads[k] = static_cast<Cycle>(estimates_[last()].bound - estimates_[k].bound);
    }
    const ExitLoad& merged = exits.merged(leads);
    merged_ = estimates_[last()];
    if (&merged == &watched_.back().load) return;
    merged_ = merged.estimate(cycle_load_, shortlist_, placement);
    own_.lateness[1] = lateness(placement, merged);
  }

  [[nodiscard]] OptionInputs::Lateness lateness(const Placement& placement,
                                                const ExitLoad& placed) const {
    OptionInputs::Lateness result{};
    for (Index k = 0; k <= last(); ++k) {
      const PerOption reached = watched_[k].load.reached(placement, placed.most_urgent());
      const PerOption delay = lane_max(estimates_[k].effects.delay, reached - estimates_[k].bound);
      result.cost += weight(k) * delay;
      result.cycles += delay;
      if (k == 0) result.of_next_exit = delay;
      if (k == heaviest_) result.of_heaviest_exit = delay;
    }
    return result;
  }

  void describe_state() {
    shared_.cycle_has_begun = largest_lane(cycle_load_.taken) > 0 ? 1 : 0;
    shared_.bottleneck_taken = cycle_load_.taken[merged_.bottleneck];
    shared_.held_after_this_cycle = largest_lane(cycle_load_.busy - cycle_load_.taken);
    shared_.inverse_issue_width =
        kShareScale / static_cast<float>(state_.problem().capacity.back());
    for (const Index i : state_.available()) {
      const Cycle wait = std::max(state_.earliest(i) - state_.now(), 0);
      const KindLoad& load = workload_.load(i);
      if (wait < kCyclesAhead) shared_.bottleneck_supply[wait] += load.total[merged_.bottleneck];
      if (load.serializing && wait < count_of(shared_.ready_serializing))
        ++shared_.ready_serializing[wait];
      if (!load.serializing && wait < count_of(shared_.ready_others)) ++shared_.ready_others[wait];
    }
  }

  void describe_main_exits() {
    const ExitEstimate& next = estimates_[0];
    const ExitEstimate& heaviest = estimates_[heaviest_];
    shared_.later_exits = static_cast<float>(last());
    shared_.next_exit_weight = weight(0);
    shared_.heaviest_exit_weight = weight(heaviest_);
    shared_.merged_bound_over_last = merged_.bound - estimates_[last()].bound;
    shared_.heaviest_bound_over_next = heaviest.bound - next.bound;
    shared_.load_before_next_exit =
        kNextLoadScale * largest_lane(watched_.front().load.remaining());
    shared_.load_before_last_exit = kLastLoadScale * largest_lane(watched_.back().load.remaining());
    const auto bound_of = [](const ExitEstimate& e) -> SharedInputs::Bound {
      return {kBoundScale * e.bound, e.bound - e.by_path, e.bound - e.by_resource,
              e.bound - e.by_serializing};
    };
    shared_.main_bounds = {bound_of(next), bound_of(heaviest), bound_of(merged_)};
    own_.main_effects = {next.effects, heaviest.effects, merged_.effects};
    own_.precedes_next_exit = precedes(next);
    own_.precedes_heaviest_exit = precedes(heaviest);
    own_.is_next_exit = ones_where(next.effects.slack == next.bound);
  }

  void sum_over_exits() {
    OptionInputs::AllExits& all = own_.all_exits;
    for (Index k = 0; k <= last(); ++k) {
      const OptionEffects& e = estimates_[k].effects;
      all.delay += weight(k) * e.delay;
      all.exits_delayed += ones_where(e.delay > 0);
      all.preceded += weight(k) * precedes(estimates_[k]);
      all.critical += weight(k) * ones_where(e.slack < 1);
      all.exits_critical += ones_where(e.slack < 1);
      all.urgency += weight(k) / (1 + lane_max(e.slack, PerOption{}));
      all.pressure += weight(k) * closeness(lane_min(e.pressure - 1, PerOption{}));
      all.relief += weight(k) * closeness(e.relief);
    }
    all.has_least_delay = is_largest(-all.delay);
    all.relative_delay = share_of_largest(all.delay);
    all.precedes_most = is_largest(all.preceded);
    all.relative_critical = share_of_largest(all.critical);
    all.is_most_urgent = is_largest(all.urgency);
  }

  void compare_placements() {
    const PerOption better = lane_min(own_.lateness[0].cost, own_.lateness[1].cost);
    own_.has_best_placement = is_largest(-better);
    for (OptionInputs::Lateness& late : own_.lateness) {
      late.extra_cost = kExtraCostScale * over_smallest(late.cost);
      late.has_least_cost = is_largest(-late.cost);
      late.relative_extra_cost = share_of_largest(late.extra_cost);
      late.avoidable_share = share_of(late.cost - smallest_lane(better), late.cost);
    }
  }

  void describe_instruction(Index c, Index node) {
    const KindLoad& load = workload_.load(node);
    own_.serializes[c] = load.serializing ? 1 : 0;
    own_.cycles_held[c] = static_cast<float>(load.occupancy - 1);
    own_.bottleneck_load[c] = load.at_issue[merged_.bottleneck];
    own_.descendants[c] = kDescendantsScale * static_cast<float>(workload_.facts(node).descendants);
    own_.successors[c] = static_cast<float>(workload_.facts(node).arc_count);

    Arc critical{node, 0};
    Cycle longest = -kNever;
    for (const Arc& arc : workload_.successors(node)) {
      const Cycle tail = arc.latency + watched_.back().load.tail(arc.node);
      if (tail > longest) std::tie(critical, longest) = std::pair(arc, tail);
      const Index waiting = state_.unscheduled_predecessors(arc.node);
      own_.share_of_successors[c] += 1 / static_cast<float>(waiting);
      if (waiting != 1) continue;
      const KindLoad& next = workload_.load(arc.node);
      own_.serializing_uncovered[c] += next.serializing ? 1 : 0;
      const Cycle delay = std::max(state_.earliest(arc.node) - state_.now(), arc.latency);
      if (delay >= kCyclesAhead) continue;
      PerOption& uncovered =
          delay == 0 ? own_.load_uncovered_now : own_.later_cycles[delay - 1].load_uncovered;
      uncovered[c] += next.total[merged_.bottleneck];
    }
    OptionInputs::CriticalSuccessor& successor = own_.critical_successor;
    const Cycle slack =
        earliest_without_from(state_, critical.node) - state_.now() - critical.latency;
    successor.latency[c] = static_cast<float>(critical.latency);
    successor.other_predecessors[c] =
        static_cast<float>(state_.unscheduled_predecessors(critical.node) - 1);
    successor.slack[c] = static_cast<float>(std::max(slack, -1));
    successor.serializes[c] = workload_.load(critical.node).serializing ? 1 : 0;
    successor.bottleneck_load[c] = workload_.load(critical.node).total[merged_.bottleneck];
  }

  void sum_idle_time() {
    PerOption idle = 1 - shared_.bottleneck_supply[0] - own_.load_uncovered_now -
                     cycle_load_.busy[merged_.bottleneck];
    for (int c = 1; c < kCyclesAhead; ++c) {
      OptionInputs::LaterCycle& later = own_.later_cycles[c - 1];
      later.idle = idle += 1 - shared_.bottleneck_supply[c] - later.load_uncovered;
    }
  }

  [[nodiscard]] Index last() const { return count_of(watched_) - 1; }
  [[nodiscard]] float weight(Index k) const { return kShareScale * watched_[k].weight; }

  const ListState& state_;
  const Workload& workload_;
  std::span<const WatchedExit> watched_;
  const Shortlist& shortlist_;
  CycleLoad cycle_load_;
  Index heaviest_;
  std::array<ExitEstimate, kMostWatched> estimates_;
  ExitEstimate merged_{};
  SharedInputs shared_{};
  OptionInputs own_{};
};

}  // namespace

WatchedBounds describe_relaxations(const ListState& state, OpenExits& exits,
                                   const Shortlist& shortlist, Inputs& inputs) {
  const Describer describer(state, exits, shortlist);
  describer.write(inputs);
  return describer.bounds();
}

}  // namespace supersched
