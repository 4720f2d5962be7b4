#include "supersched/heuristics/learning/network/inputs.hpp"

#include <bit>
#include <cmath>

namespace supersched {
namespace {

/// How many cycles ahead, this one included, the supply of ready work is counted.
constexpr int kCyclesAhead = 4;

/// Takes values in turn. The last of an array's places may stay 0.
class InputWriter {
 public:
  explicit InputWriter(std::span<float> places) : next_(places.data()) {
    std::ranges::fill(places, 0.F);
  }

  /// A value that may be of any size. All are squashed at the end.
  template <class... Values>
  void add(Values... values) {
    ((*next_++ = static_cast<float>(values)), ...);
  }

 private:
  float* next_;
};

/// Into (-2, 2), with the finest steps near 0.
template <std::size_t kSize>
void squash(std::array<float, kSize>& values) {
  for (float& value : values) value = 2 * value / (2 + std::abs(value));
}

/// Near 1 at a margin of 0, and falling fast as the margin grows.
float closeness(float margin) { return 1 / (1 + margin * margin); }

/// One option's effects, summed over the exits.
struct Stakes {
  float delay = 0;
  float exits_delayed = 0;
  float precedes = 0;
  float critical = 0;
  float urgency = 0;
  float pressure = 0;
  float relief = 0;
  float exits_critical = 0;

  void add(const Effect& effect, float weight) {
    delay += weight * effect.delay;
    exits_delayed += effect.delay > 0 ? 1 : 0;
    precedes += effect.precedes ? weight : 0;
    critical += effect.slack < 1 ? weight : 0;
    exits_critical += effect.slack < 1 ? 1 : 0;
    urgency += weight / (1 + std::max(effect.slack, 0.F));
    pressure += weight * closeness(std::min(effect.pressure - 1, 0.F));
    relief += weight * closeness(effect.relief);
  }
};

class Describer {
 public:
  Describer(const ListState& state, OpenExits& exits, std::span<const Option> options)
      : state_(state), exits_(exits), workload_(exits.workload()), options_(options) {
    const Lanes taken = workload_.taken(state, state.now());
    Moment moment{state, taken, taken};
    for (Cycle c = 1; c < kLongestSeen; ++c) {
      const Lanes held = workload_.taken(state, state.now() + c);
      if (largest_lane(held) == 0) break;
      moment.busy += held;
    }
    taken_ = taken;
    busy_ = moment.busy;
    forecast_exits(moment);
    count_supply();
  }

  void describe_shared(InputWriter out) const;
  void describe_option(Index c, InputWriter out) const;

 private:
  void forecast_exits(const Moment& moment);
  void count_supply();
  void describe_successors(Index node, InputWriter& out) const;
  /// Of the next exit, the heaviest of the later ones, and all together.
  [[nodiscard]] std::array<const Forecast*, 3> main_forecasts() const {
    return {forecasts_.data(), &forecasts_[heaviest_], joint_};
  }

  const ListState& state_;
  OpenExits& exits_;
  const Workload& workload_;
  std::span<const Option> options_;
  Lanes taken_{};
  Lanes busy_{};
  std::array<Forecast, kMostWatched + 1> forecasts_;
  const Forecast* joint_ = nullptr;
  Index heaviest_ = 0;
  int lane_ = 0;  // The bottleneck of all exits together.
  std::array<Stakes, kMostOptions> stakes_{};
  Stakes least_;
  Stakes most_;
  std::array<float, kCyclesAhead> supply_{};  // What becomes ready in each cycle, in that lane.
  std::array<int, 2> ready_serializing_{};    // Now, and in the next cycle.
  std::array<int, 3> ready_others_{};
};

void Describer::forecast_exits(const Moment& moment) {
  const std::span<const WatchedExit> watched = exits_.watched();
  std::array<Cycle, kMostWatched> bounds{};
  for (Index k = 0; k < count_of(watched); ++k) {
    watched[k].load.forecast(moment, options_, forecasts_[k]);
    bounds[k] = forecasts_[k].bound;
    if (k == 1 || watched[k].weight >= watched[heaviest_].weight) heaviest_ = k;
    for (std::size_t c = 0; c < options_.size(); ++c) {
      stakes_[c].add(forecasts_[k].effects[c], watched[k].weight);
    }
  }
  const ExitLoad& together = exits_.together(std::span(bounds).first(watched.size()));
  joint_ = &forecasts_[watched.size() - 1];
  if (&together != &watched.back().load) {
    together.forecast(moment, options_, forecasts_.back());
    joint_ = &forecasts_.back();
  }
  lane_ = joint_->bottleneck;
  least_ = most_ = stakes_[0];
  for (const Stakes& stakes : std::span(stakes_).first(options_.size())) {
    least_.delay = std::min(least_.delay, stakes.delay);
    most_.delay = std::max(most_.delay, stakes.delay);
    most_.critical = std::max(most_.critical, stakes.critical);
    most_.urgency = std::max(most_.urgency, stakes.urgency);
    most_.precedes = std::max(most_.precedes, stakes.precedes);
  }
}

void Describer::count_supply() {
  for (const Index i : state_.available()) {
    const Cycle wait = std::max(state_.earliest(i) - state_.now(), 0);
    const KindLoad& load = workload_.load(i);
    if (wait < kCyclesAhead) supply_[wait] += load.total[lane_];
    if (load.serializing && wait < 2) ++ready_serializing_[wait];
    if (!load.serializing && wait < 3) ++ready_others_[wait];
  }
}

void Describer::describe_shared(InputWriter out) const {
  const std::span<const WatchedExit> watched = exits_.watched();
  out.add(largest_lane(taken_) > 0, taken_[lane_], largest_lane(busy_ - taken_));
  out.add(2.F / static_cast<float>(state_.problem().capacity.back()));
  out.add(ready_serializing_[0], ready_serializing_[1]);
  out.add(ready_others_[0], ready_others_[1], ready_others_[2]);
  out.add(supply_[0], supply_[1], supply_[2], supply_[3]);
  out.add(static_cast<float>(exits_.unscheduled()) / 16, watched.size() - 1);
  out.add(2 * watched.front().weight, 2 * watched[heaviest_].weight);
  out.add(joint_->bound - forecasts_[watched.size() - 1].bound);
  out.add(forecasts_[heaviest_].bound - forecasts_[0].bound);
  out.add(largest_lane(watched.front().load.remaining()) / 2);
  for (const Forecast* forecast : main_forecasts()) {
    const auto bound = static_cast<float>(forecast->bound);
    out.add(bound / 4, bound - forecast->by_path, bound - forecast->by_resource,
            bound - forecast->by_serializing);
  }
}

void Describer::describe_option(Index c, InputWriter out) const {
  for (const Forecast* forecast : main_forecasts()) {
    const Effect& effect = forecast->effects[c];
    out.add(effect.precedes, effect.slack, effect.pressure, effect.relief, effect.serial,
            effect.depth, effect.delay);
  }
  // Weights may differ by many powers of ten, so each sum is also set against the other options'.
  const Stakes& stakes = stakes_[c];
  const auto share = [](float part, float whole) { return whole > 0 ? 2 * part / whole : 0; };
  out.add(2 * stakes.delay, stakes.exits_delayed, stakes.delay == least_.delay,
          share(stakes.delay, most_.delay));
  out.add(2 * stakes.precedes, stakes.precedes == most_.precedes);
  out.add(2 * stakes.critical, stakes.exits_critical, share(stakes.critical, most_.critical));
  out.add(2 * stakes.urgency, stakes.urgency == most_.urgency, 2 * stakes.pressure,
          2 * stakes.relief);
  const Option node = options_[c];
  out.add(c, !node);
  if (!node) return;
  const KindLoad& load = workload_.load(*node);
  out.add(load.serializing, load.occupancy - 1, load.at_issue[lane_],
          exits_.distance(*node, *node) == 0);
  out.add(static_cast<float>(std::popcount(workload_.near_descendants(*node))) / 4);
  describe_successors(*node, out);
}

void Describer::describe_successors(Index node, InputWriter& out) const {
  const ExitLoad& last = exits_.watched().back().load;
  std::array<float, kCyclesAhead> uncovered{};
  float serializing = 0;
  float shares = 0;
  Arc main{node, 0};
  Cycle main_tail = -kNever;
  for (const Arc& arc : workload_.successors(node)) {
    const Index waiting = state_.unscheduled_predecessors(arc.node);
    const Cycle delay = std::max(state_.earliest(arc.node) - state_.now(), arc.latency);
    const KindLoad& load = workload_.load(arc.node);
    shares += 1 / static_cast<float>(waiting);
    if (waiting == 1 && delay < kCyclesAhead) uncovered[delay] += load.total[lane_];
    if (waiting == 1 && load.serializing) ++serializing;
    if (arc.latency + last.tail(arc.node) > main_tail) {
      main = arc;
      main_tail = arc.latency + last.tail(arc.node);
    }
  }
  out.add(workload_.successors(node).size(), shares, serializing);
  // The bottleneck's slots that would go unused up to each cycle; negative if there is work to
  // spare.
  float idle = -busy_[lane_];
  for (int c = 0; c < kCyclesAhead; ++c) {
    idle += 1 - supply_[c] - uncovered[c];
    out.add(uncovered[c]);
    if (c > 0) out.add(idle);
  }
  out.add(main.latency, state_.unscheduled_predecessors(main.node) - 1,
          std::max(state_.earliest(main.node) - state_.now() - main.latency, -1),
          workload_.load(main.node).serializing, workload_.load(main.node).total[lane_]);
}

}  // namespace

void describe_decision(const ListState& state, OpenExits& exits, const Shortlist& shortlist,
                       Inputs& inputs) {
  const Describer describer(state, exits, shortlist.options());
  inputs.options = shortlist.size;
  describer.describe_shared(InputWriter(inputs.shared));
  squash(inputs.shared);
  for (Index c = 0; c < shortlist.size; ++c) {
    describer.describe_option(c, InputWriter(inputs.own[c]));
    squash(inputs.own[c]);
  }
}

}  // namespace supersched
