#include "heuristics/learned/network/inputs.hpp"

#include <cassert>

namespace supersched {
namespace {

/// How many cycles ahead, this one included, the supply of ready work is counted.
constexpr int kCyclesAhead = 4;

/// Fills an array in turn.
template <class Value>
struct InputWriter {
  Value* next;

  template <class... Values>
  void add(Values... values) {
    ((*next++ = squashed(static_cast<Value>(values))), ...);
  }

  /// The finest steps are near 0.
  static Value squashed(Value value) { return 2 * value / (2 + (value < 0 ? -value : value)); }
};

/// 1 at a margin of 0, and falling fast as the margin grows.
PerOption closeness(PerOption margin) { return 1 / (1 + margin * margin); }

/// Weights may differ by many powers of ten, so sums of them are also given as shares.
PerOption share_of(PerOption part, PerOption whole) {
  return 2 * part / lane_max(whole, all_lanes(1e-20F));
}
PerOption share_of_largest(PerOption values) {
  return share_of(values, all_lanes(largest_lane(values)));
}
PerOption is_largest(PerOption values) { return ones_where(values == largest_lane(values)); }
PerOption precedes_exit(const Forecast& forecast) {
  return ones_where(forecast.slack < -kFarBelow);
}

/// ListState::earliest(), but for the block's `from`, which a walk to the same state does not have.
Cycle earliest_without_from(const ListState& state, Index node) {
  const Problem& problem = state.problem();
  const bool exact = state.earliest(node) > problem.from || problem.nodes[node].pinned;
  return exact ? state.earliest(node) : operands_ready(problem, state.cycles(), node);
}

/// The exits' delays if the instructions went where one placement put them.
struct Lateness {
  PerOption cost{};
  PerOption cycles{};
  PerOption of_first{};
  PerOption of_heaviest{};
};

class Describer {
 public:
  Describer(const ListState& state, OpenExits& exits, const Shortlist& shortlist)
      : state_(state),
        workload_(exits.workload()),
        watched_(exits.watched()),
        shortlist_(shortlist),
        moment_(workload_, state) {
    forecast_exits(exits);
    count_supply();
  }

  void describe_shared(InputWriter<float>& out) const;
  void describe_main_exits(InputWriter<PerOption>& out) const;
  void describe_stakes(InputWriter<PerOption>& out) const;
  void describe_lateness(InputWriter<PerOption>& out) const;
  void describe_instructions(InputWriter<PerOption>& out) const;
  void describe_successors(InputWriter<PerOption>& out) const;

 private:
  void forecast_exits(OpenExits& exits);
  [[nodiscard]] Lateness lateness(const Placement& placement, std::span<const Index> nodes) const;
  void count_supply();
  [[nodiscard]] Index last() const { return count_of(watched_) - 1; }
  /// Of the next exit, the heaviest of the later ones, and all together.
  [[nodiscard]] std::array<const Forecast*, 3> main_forecasts() const {
    return {forecasts_.data(), &forecasts_[heaviest_], &joint_};
  }

  const ListState& state_;
  const Workload& workload_;
  std::span<const WatchedExit> watched_;
  const Shortlist& shortlist_;
  Moment moment_;
  std::array<Forecast, kMostWatched> forecasts_;
  Forecast joint_{};
  Index heaviest_ = 0;
  std::array<Lateness, 2> lateness_{};  // With the heaviest exit first, and with all together.
  std::array<float, kCyclesAhead> supply_{};  // What is ready from each cycle, on the bottleneck.
  std::array<int, 2> ready_serializing_{};    // From now, and from the next cycles.
  std::array<int, 3> ready_others_{};
};

void Describer::forecast_exits(OpenExits& exits) {
  Placement& placement = exits.placement();
  placement.start(workload_, state_, shortlist_);
  for (Index k = 1; k <= last(); ++k) {
    if (k == 1 || watched_[k].weight >= watched_[heaviest_].weight) heaviest_ = k;
  }
  // The heaviest comes last, so that its placement is still there.
  for (Index k = heaviest_ + 1; k <= heaviest_ + count_of(watched_); ++k) {
    const Index turn = k > last() ? k - count_of(watched_) : k;
    forecasts_[turn] = watched_[turn].load.forecast(moment_, shortlist_, placement);
  }
  lateness_.fill(lateness(placement, watched_[heaviest_].load.most_urgent()));

  std::array<Cycle, kMostWatched> leads{};
  for (Index k = 0; k < last(); ++k) {
    leads[k] = static_cast<Cycle>(forecasts_[last()].bound - forecasts_[k].bound);
  }
  const ExitLoad& together = exits.together(leads);
  joint_ = forecasts_[last()];
  if (&together == &watched_.back().load) return;
  joint_ = together.forecast(moment_, shortlist_, placement);
  lateness_[1] = lateness(placement, together.most_urgent());
}

Lateness Describer::lateness(const Placement& placement, std::span<const Index> nodes) const {
  Lateness result;
  for (Index k = 0; k <= last(); ++k) {
    const PerOption delay = lane_max(
        forecasts_[k].delay, watched_[k].load.reached(placement, nodes) - forecasts_[k].bound);
    result.cost += watched_[k].weight * delay;
    result.cycles += delay;
    if (k == 0) result.of_first = delay;
    if (k == heaviest_) result.of_heaviest = delay;
  }
  return result;
}

void Describer::count_supply() {
  for (const Index i : state_.available()) {
    const Cycle wait = std::max(state_.earliest(i) - state_.now(), 0);
    const KindLoad& load = workload_.load(i);
    if (wait < kCyclesAhead) supply_[wait] += load.total[joint_.bottleneck];
    if (load.serializing && wait < count_of(ready_serializing_)) ++ready_serializing_[wait];
    if (!load.serializing && wait < count_of(ready_others_)) ++ready_others_[wait];
  }
}

void Describer::describe_shared(InputWriter<float>& out) const {
  out.add(largest_lane(moment_.taken) > 0, moment_.taken[joint_.bottleneck],
          largest_lane(moment_.busy - moment_.taken));
  out.add(2.F / static_cast<float>(state_.problem().capacity.back()));
  out.add(ready_serializing_[0], ready_serializing_[1]);
  out.add(ready_others_[0], ready_others_[1], ready_others_[2]);
  out.add(supply_[0], supply_[1], supply_[2], supply_[3]);
  out.add(last(), 2 * watched_.front().weight, 2 * watched_[heaviest_].weight);
  out.add(joint_.bound - forecasts_[last()].bound,
          forecasts_[heaviest_].bound - forecasts_[0].bound);
  out.add(largest_lane(watched_.front().load.remaining()) / 2,
          largest_lane(watched_.back().load.remaining()) / 16);
  for (const Forecast* f : main_forecasts()) {
    out.add(f->bound / 4, f->bound - f->by_path, f->bound - f->by_resource,
            f->bound - f->by_serializing);
  }
}

void Describer::describe_main_exits(InputWriter<PerOption>& out) const {
  for (const Forecast* f : main_forecasts()) {
    out.add(f->slack, f->depth, f->relief, f->pressure, f->serial, f->placed, f->delay);
  }
  out.add(precedes_exit(forecasts_[0]), precedes_exit(forecasts_[heaviest_]));
}

/// Sums over all the exits.
void Describer::describe_stakes(InputWriter<PerOption>& out) const {
  PerOption delay{}, exits_delayed{}, precedes{}, critical{}, exits_critical{};  // NOLINT
  PerOption urgency{}, pressure{}, relief{};                                     // NOLINT
  for (Index k = 0; k <= last(); ++k) {
    const Forecast& f = forecasts_[k];
    const float weight = watched_[k].weight;
    delay += weight * f.delay;
    exits_delayed += ones_where(f.delay > 0);
    precedes += weight * precedes_exit(f);
    critical += weight * ones_where(f.slack < 1);
    exits_critical += ones_where(f.slack < 1);
    urgency += weight / (1 + lane_max(f.slack, PerOption{}));
    pressure += weight * closeness(lane_min(f.pressure - 1, PerOption{}));
    relief += weight * closeness(f.relief);
  }
  out.add(2 * delay, exits_delayed, is_largest(-delay), share_of_largest(delay));
  out.add(2 * precedes, is_largest(precedes));
  out.add(2 * critical, exits_critical, share_of_largest(critical));
  out.add(2 * urgency, is_largest(urgency), 2 * pressure, 2 * relief);
}

void Describer::describe_lateness(InputWriter<PerOption>& out) const {
  const PerOption better = lane_min(lateness_[0].cost, lateness_[1].cost);
  out.add(is_largest(-better));
  for (const Lateness& late : lateness_) {
    const PerOption extra = late.cost - smallest_lane(late.cost);
    out.add(2 * late.cost, 4 * extra, is_largest(-late.cost), share_of_largest(extra),
            share_of(late.cost - smallest_lane(better), late.cost));
    out.add(late.cycles, late.of_first, late.of_heaviest);
  }
}

void Describer::describe_instructions(InputWriter<PerOption>& out) const {
  PerOption waits{}, serializing{}, holds{}, load{}, descendants{}, successors{};  // NOLINT
  for (Index c = 0; c < shortlist_.size; ++c) {
    const Option node = shortlist_.options[c];
    waits[c] = node ? 0 : 1;
    if (!node) continue;
    const KindLoad& own = workload_.load(*node);
    serializing[c] = own.serializing ? 1 : 0;
    holds[c] = static_cast<float>(own.occupancy - 1);
    load[c] = own.at_issue[joint_.bottleneck];
    descendants[c] = workload_.facts(*node).descendants;
    successors[c] = static_cast<float>(workload_.facts(*node).arc_count);
  }
  const PerOption is_next_exit = ones_where(forecasts_[0].slack == forecasts_[0].bound);
  out.add(PerOption{0, 1, 2, 3}, waits, serializing, holds, load, descendants / 4, successors,
          is_next_exit);
}

void Describer::describe_successors(InputWriter<PerOption>& out) const {
  std::array<PerOption, kCyclesAhead> uncovered{};
  PerOption shares{}, serializing{};                                                       // NOLINT
  PerOption main_latency{}, main_waiting{}, main_late{}, main_serializing{}, main_load{};  // NOLINT
  for (Index c = 0; c < shortlist_.size; ++c) {
    const Option node = shortlist_.options[c];
    if (!node) continue;
    Arc main{*node, 0};
    Cycle main_tail = -kNever;
    for (const Arc& arc : workload_.successors(*node)) {
      const Index waiting = state_.unscheduled_predecessors(arc.node);
      const Cycle delay = std::max(state_.earliest(arc.node) - state_.now(), arc.latency);
      const KindLoad& load = workload_.load(arc.node);
      shares[c] += 1 / static_cast<float>(waiting);
      if (waiting == 1 && delay < kCyclesAhead)
        uncovered[delay][c] += load.total[joint_.bottleneck];
      if (waiting == 1 && load.serializing) serializing[c] += 1;
      const Cycle tail = arc.latency + watched_.back().load.tail(arc.node);
      if (tail > main_tail) std::tie(main, main_tail) = std::pair(arc, tail);
    }
    main_latency[c] = static_cast<float>(main.latency);
    main_waiting[c] = static_cast<float>(state_.unscheduled_predecessors(main.node) - 1);
    main_late[c] = static_cast<float>(
        std::max(earliest_without_from(state_, main.node) - state_.now() - main.latency, -1));
    main_serializing[c] = workload_.load(main.node).serializing ? 1 : 0;
    main_load[c] = workload_.load(main.node).total[joint_.bottleneck];
  }
  out.add(shares, serializing, main_latency, main_waiting, main_late, main_serializing, main_load);
  // The bottleneck's slots that would go unused up to each cycle; negative with work to spare.
  PerOption idle = all_lanes(-moment_.busy[joint_.bottleneck]);
  for (int c = 0; c < kCyclesAhead; ++c) {
    idle += 1 - supply_[c] - uncovered[c];
    out.add(uncovered[c]);
    if (c > 0) out.add(idle);
  }
}

}  // namespace

Inputs describe_decision(const ListState& state, OpenExits& exits, const Shortlist& shortlist) {
  const Describer describer(state, exits, shortlist);
  Inputs inputs;  // NOLINT(*-member-init): the writers fill it.
  inputs.options = shortlist.size;
  InputWriter<float> shared{inputs.shared.data()};
  describer.describe_shared(shared);
  InputWriter<PerOption> own{inputs.own.data()};
  describer.describe_main_exits(own);
  describer.describe_stakes(own);
  describer.describe_lateness(own);
  describer.describe_instructions(own);
  describer.describe_successors(own);
  assert(shared.next == std::to_address(inputs.shared.end()) &&
         own.next == std::to_address(inputs.own.end()));
  return inputs;
}

}  // namespace supersched
