#include "compiler/rearrange/timeline.hpp"

#include <algorithm>
#include <limits>

namespace supersched::assembly {
namespace {

constexpr Cycle kLongAgo = std::numeric_limits<Cycle>::min() / 2;
constexpr std::uint64_t kTicksPerPlace = 3;
/// After a move, a loop gets a trip to settle and two to be timed.
constexpr int kQuickTrips = 3;
/// A measurement times a multiple of the usual periods.
constexpr int kMeasuredTrips = 12;
constexpr int kWarmingTrips = 6;
/// A delay this far over the limit seldom passes again.
constexpr Cycle kLastingDelay = 1;

}  // namespace

Timeline::Timeline(const RegionModel& model, const Sequence& sequence, Budget& budget)
    : model_(model),
      sequence_(sequence),
      budget_(budget),
      size_(model.size()),
      is_loop_(model.code.is_loop),
      inputs_(size_),
      moments_(size_, {PipelineState(*model.problem.pipeline)}),
      ring_(size_ + 1, moments_.front()) {
  const RegionCode& code = model.code;
  for (const Dependence& it : model.graph.dependences) {
    const Cycle latency = code.latency(it);
    if (latency > 0) inputs_[it.to].push_back({it.from, it.distance * size_, latency, false});
  }
  for (Index i = 0; i < size_; ++i) {
    timings_.push_back(&timing_of(model.problem, i));
    for (const Passable& it : model.graph.passable[i]) {
      if (std::ranges::count(inputs_[i], it.increment, &Input::from) > 0 && is_loop_ &&
          it.distance != 0)
        continue;
      const Cycle latency =
          code.latency({it.increment, i, Hazard::kTrue, code.operations[i].memory.base});
      inputs_[i].push_back({it.increment, 0, latency, is_loop_});
    }
    if (i + 1 == size_ || code.operations[i].transfers_control()) {
      const Weight weight = model.problem.exits[exits_.size()].weight;
      exits_.emplace_back(i, model.problem.in_cycles(weight));
    }
  }
  measure();
}

void Timeline::Moment::delay(Cycle cycles) {
  state.delay(cycles);
  issue += cycles;
  done += cycles;
}

void Timeline::start_at(Index place, bool is_idle) {
  start_ = slot_ = place;
  ring_place_ = 0;
  is_idle_ = is_idle;
  issues_.clear();
  if (is_idle) {
    ring_.front() = {PipelineState(*model_.problem.pipeline)};
  } else {
    ring_.front() = moments_[place == 0 ? size_ - 1 : place - 1];
    if (place == 0) ring_.front().delay(-period_);
  }
}

Cycle Timeline::old_issue(Index place) const {
  if (place >= 0 && place < size_) return moments_[place].issue;
  const Index trip = floor_divide(place, size_);
  return moments_[place - trip * size_].issue + trip * period_;
}

Cycle Timeline::issue_at(Index place) const {
  if (place >= start_) return issues_[place - start_];
  return is_idle_ ? kLongAgo : old_issue(place);
}

const Timeline::Moment& Timeline::advance() {
  const Index operation = sequence_.at(slot_);
  const std::span<const Index> places = sequence_.places();
  const Index place = next_place();
  Cycle ready = kLongAgo;
  for (const Input& it : inputs_[operation]) {
    Index lag = places[operation] + it.reach - places[it.from];
    if (it.is_latest) lag = modulo(lag, size_);
    if (lag > 0) ready = std::max(ready, issue_at(place - lag) + it.latency);
  }
  const Moment& last = ring_[ring_place_];
  ring_place_ = ring_place_ == size_ ? 0 : ring_place_ + 1;
  slot_ = slot_ + 1 == size_ ? 0 : slot_ + 1;
  Moment& now = ring_[ring_place_] = last;
  const Timing& timing = *timings_[operation];
  now.issue = now.state.first_cycle(timing, ready);
  now.state.issue(timing, now.issue);
  now.done = std::max(now.done, now.issue + timing.latency);
  issues_.push_back(now.issue);
  budget_.charge(kTicksPerPlace);
  return now;
}

bool Timeline::has_rejoined(Index place) const {
  const Moment& now = ring_[ring_place_];
  Moment old = moments_[place < size_ ? place : place - size_];
  old.delay(now.issue - old.issue);
  return old.done == now.done && old.state.same_future(now.state);
}

double Timeline::change(const Move& move, double limit) {
  start_at(move.first, !is_loop_ && move.first == 0);
  const Index end = is_loop_ ? start_ + size_ : size_;
  Cycle done = ring_.front().done;
  Cycle old_done = done;
  Cycle horizon = done;  // All that was delayed otherwise is written by then.
  shift_ = 0;
  rejoined_ = false;
  for (Index place = start_; place < end && !rejoined_; ++place) {
    const Moment& now = advance();
    const Moment& old = moments_[place < size_ ? place : place - size_];
    const Cycle lap = place < size_ ? 0 : period_;
    const Cycle shift = now.issue - old.issue - lap;
    if (place <= start_ + move.length || shift != shift_)
      horizon = std::max(done, old_done + shift);
    shift_ = shift;
    done = now.done;
    old_done = old.done + lap;
    rejoined_ = place >= start_ + move.length && now.issue >= horizon && has_rejoined(place);
    if (place >= start_ + move.length &&
        shift > limit + (now.issue >= horizon ? 0 : kLastingDelay) && exits_.size() == 1)
      return shift;
  }
  if (is_loop_) {
    if (rejoined_ || shift_ > limit + kLastingDelay) return change_ = shift_;
    return change_ = run_loop(kQuickTrips, kQuickTrips - 1) - estimate_;
  }
  change_ = 0;
  for (const auto& [operation, share] : exits_) {
    const Index place = operation + 1 == size_ ? operation : sequence_.places()[operation];
    const Cycle then = place < start_         ? moments_[place].done
                       : place < next_place() ? ring_[place - start_ + 1].done
                                              : moments_[place].done + shift_;
    change_ += share * then;
  }
  return change_ -= estimate_;
}

double Timeline::run_loop(int trips, int timed) {
  while (count_of(issues_) < trips * size_) advance();
  return static_cast<double>(issues_.back() - issues_[(trips - timed) * size_ - 1]) / timed;
}

void Timeline::commit() {
  estimate_ += change_;
  if (!rejoined_ || shift_ != 0) {
    if (is_loop_) estimate_ = run_loop(kQuickTrips, kQuickTrips - 1);
    while (!is_loop_ && next_place() < size_) advance();
  }
  keep_run();
}

/// The moments of the run's last trip, or of as much as it has run, take the place of the old ones.
void Timeline::keep_run() {
  const Index count = count_of(issues_);
  if (count > size_) period_ = issues_.back() - issues_[count - 1 - size_];
  for (Index k = std::max(0, count - size_); k < count; ++k) {
    const Index trip = (start_ + k) / size_;
    Moment& kept = moments_[start_ + k - trip * size_] = ring_[(k + 1) % (size_ + 1)];
    if (trip > 0) kept.delay(-trip * period_);
  }
}

double Timeline::measure() {
  start_at(0, true);
  if (is_loop_) {
    estimate_ = run_loop(kWarmingTrips + kMeasuredTrips, kMeasuredTrips);
    keep_run();
    return estimate_;
  }
  while (next_place() < size_) advance();
  keep_run();
  double cost = 0;
  estimate_ = 0;
  Cycle done = 0;
  for (Index i = 0; const auto& [operation, share] : exits_) {
    for (; i <= operation; ++i)
      done = std::max(done, issues_[sequence_.places()[i]] + timings_[i]->latency);
    cost += share * done;
    estimate_ +=
        share * moments_[operation + 1 == size_ ? operation : sequence_.places()[operation]].done;
  }
  return cost;
}

}  // namespace supersched::assembly
