#include "heuristics/guards/register_guard.hpp"

#include <algorithm>
#include <utility>

namespace supersched {

RegisterGuard::RegisterGuard(const Problem& problem, bool limit_all)
    : problem_(&problem),
      counter_(*problem.values, problem.size()),
      limits_(problem.values->limits),
      places_(problem.size()),
      pressures_(limits_.size() * problem.size()),
      tight_(limits_.size()) {
  for (Index i = 0; i < problem.size(); ++i)
    most_defs_ = std::max(most_defs_, count_of(counter_.defined_by(i)));
  const auto excess = [&](const PerFile& peaks) {
    int sum = 0;
    for (Index f = 0; f < count_of(peaks); ++f) sum += std::max(0, peaks[f] - limits_[f]);
    return sum;
  };
  const PerFile peaks = take_order(problem.graph.order());
  for (Index f = 0; limit_all && f < count_of(peaks); ++f) {
    if (limits_[f] == kNoRegisterLimit) limits_[f] = peaks[f];
  }
  if (excess(peaks) > 0 && excess(take_order(frugal_order())) >= excess(peaks))
    take_order(problem.graph.order());
}

/// Starts afresh on this order, and gives its peaks.
PerFile RegisterGuard::take_order(std::span<const Index> order) {
  order_.assign(order.begin(), order.end());
  first_open_ = 0;
  PerFile peaks = counter_.live();
  for (Index place = 0; place < count_of(order_); ++place) {
    places_[order_[place]] = place;
    counter_.issue(order_[place]);
    const PerFile pressure = counter_.pressure({&order_[place], 1});
    for (Index f = 0; f < count_of(peaks); ++f)
      peaks[f] = std::max(peaks[f], pressures(f)[place] = pressure[f]);
  }
  for (auto node = order_.rbegin(); node != order_.rend(); ++node) counter_.take_back(*node);
  return peaks;
}

/// From the end backwards, it takes the node that leaves the fewest values live, and among equals
/// the one that could be taken last. That finishes one expression before it starts another.
std::vector<Index> RegisterGuard::frugal_order() const {
  constexpr std::ptrdiff_t kMostCompared = 64;
  const Graph& graph = problem_->graph;
  LiveCounter counter = counter_;
  std::vector<Index> waiting(graph.size());
  for (const Index i : graph.order()) {
    counter.issue(i);
    waiting[i] = count_of(graph.successors(i));
  }
  const auto live_before = [&](Index node) {
    counter.take_back(node);
    int live = 0;
    for (Index f = 0; f < count_of(limits_); ++f)
      live += limits_[f] == kNoRegisterLimit ? 0 : counter.live()[f];
    counter.issue(node);
    return live;
  };
  std::vector<Index> order;
  for (std::vector<Index> ready{problem_->last_exit()}; !ready.empty();) {
    const auto compared = std::min(std::ssize(ready), kMostCompared);
    const auto best =
        std::ranges::min_element(ready.rbegin(), ready.rbegin() + compared, {}, live_before);
    counter.take_back(order.emplace_back(*best));
    ready.erase(best.base() - 1);
    for (const Arc& arc : graph.predecessors(order.back())) {
      if (--waiting[arc.node] == 0) ready.push_back(arc.node);
    }
  }
  std::ranges::reverse(order);
  return order;
}

void RegisterGuard::list_changes(Index node) {
  const LiveRanges& values = *problem_->values;
  changes_.clear();
  for (const Index v : counter_.defined_by(node)) {
    if (counter_.uses_left(v) > 0) changes_.push_back({counter_.file_of(v), 0, 1});
  }
  for (const Index v : counter_.used_by(node)) {
    const LiveRange& range = values.ranges[v];
    if (range.live_out) continue;
    const std::span<const Index> uses = values.uses_of(range);
    Index last_other = 0;
    for (auto use = uses.rbegin(); use != uses.rend() && last_other <= places_[node]; ++use) {
      if (*use != node) last_other = std::max(last_other, places_[*use]);
    }
    if (last_other < places_[node]) changes_.push_back({range.file, last_other, -1});
  }
}

void RegisterGuard::issue(Index node) {
  list_changes(node);
  const Index own = std::exchange(places_[node], kNoNode);
  for (const auto [file, from, values] : changes_) {
    for (int& pressure : pressures(file).subspan(from, own - from)) pressure += values;
  }
  for (Index f = 0; f < count_of(limits_); ++f) pressures(f)[own] = -kNever;
  counter_.issue(node);
}

void RegisterGuard::follow(const Schedule& cycles, Cycle now) {
  const auto has_issued = [&](Index i) { return cycles[i] != kUnscheduled && cycles[i] <= now; };
  // This count has no branch, since it is much of the work on a large block.
  int taken_back = 0;
  for (Index i = 0; i < count_of(cycles); ++i)
    taken_back += static_cast<int>(places_[i] < 0) & static_cast<int>(!has_issued(i));
  if (taken_back > 0) {
    counter_ = LiveCounter(*problem_->values, problem_->size());
    take_order(std::vector(order_));
  }
  this_cycle_.clear();
  for (const Index i : order_) {
    if (places_[i] >= 0 && has_issued(i)) issue(i);
    if (cycles[i] == now) this_cycle_.push_back(i);
  }
  while (first_open_ < count_of(order_) && places_[order_[first_open_]] < 0) ++first_open_;
  for (Index f = 0; f < count_of(limits_); ++f) {
    tight_[f].clear();
    if (limits_[f] == kNoRegisterLimit) continue;
    const std::span<const int> pressure = pressures(f);
    for (Index place = first_open_; place < count_of(pressure); ++place) {
      if (pressure[place] + most_defs_ > limits_[f]) tight_[f].push_back(place);
    }
  }
}

bool RegisterGuard::keeps_rest_safe(Index node) {
  list_changes(node);
  for (Index f = 0; f < count_of(limits_); ++f) {
    for (const Index place : tight_[f]) {
      int more = 0;  // It only falls from one place to the next.
      for (const Change& change : changes_)
        more += change.file == f && change.from <= place ? change.values : 0;
      if (place >= places_[node] || more <= 0) break;
      if (pressures(f)[place] + more > limits_[f]) return false;
    }
  }
  return true;
}

bool RegisterGuard::admits(Index node) {
  if (counter_.defined_by(node).empty()) return true;
  if (!keeps_rest_safe(node)) return false;
  const PerFile before = counter_.pressure(this_cycle_);
  counter_.issue(this_cycle_.emplace_back(node));
  const PerFile after = counter_.pressure(this_cycle_);
  counter_.take_back(node);
  this_cycle_.pop_back();
  for (Index f = 0; f < count_of(limits_); ++f) {
    if (after[f] > std::max(before[f], limits_[f])) return false;
  }
  return true;
}

}  // namespace supersched
