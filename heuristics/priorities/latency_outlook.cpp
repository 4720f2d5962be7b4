#include "heuristics/priorities/latency_outlook.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "heuristics/priorities/first_exits.hpp"

namespace supersched {

LatencyOutlook::LatencyOutlook(const Problem& problem)
    : problem_(&problem),
      tails_(problem),
      first_(first_exits(problem)),
      watches_(problem.exits.size()) {
  std::vector<Index> nodes;
  for (Index k = 0; k < count_of(watches_); ++k) {
    const std::span<const Cycle> tail = tails_.to_exit(k);
    nodes.clear();
    for (Index i = 0; i < problem.size(); ++i) {
      if (tail[i] >= 0) nodes.push_back(i);
    }
    std::ranges::sort(nodes, std::greater{}, [&](Index i) { return tail[i]; });
    watches_[k].nodes = nodes;
  }
  restart();
}

void LatencyOutlook::restart() {
  now_ = 0;
  seen_.assign(problem_->size(), kUnscheduled);
  help_.assign(problem_->size(), {});
  for (Watch& watch : watches_) watch = {std::move(watch.nodes)};
}

/// False if the state does not come after the last one.
bool LatencyOutlook::follow(const ListState& state) {
  const Cycle before = std::exchange(now_, state.now());
  if (now_ < before) return false;
  for (Index i = 0; i < problem_->size(); ++i) {
    const Cycle cycle = state.cycles()[i];
    if (cycle == seen_[i]) continue;
    if (std::exchange(seen_[i], cycle) != kUnscheduled) return false;
    for (Index k = first_[i]; k < count_of(watches_); ++k)
      watches_[k].due = std::max(watches_[k].due, cycle + tails_.to_exit(k)[i]);
  }
  return true;
}

void LatencyOutlook::move_to(const ListState& state) {
  if (!follow(state)) {
    restart();
    follow(state);
  }
  for (Index k = 0; k < count_of(watches_); ++k) {
    auto& [nodes, scheduled, helping, due] = watches_[k];
    const std::span<const Cycle> tail = tails_.to_exit(k);
    while (scheduled < count_of(nodes) && seen_[nodes[scheduled]] != kUnscheduled) ++scheduled;
    if (scheduled == count_of(nodes)) continue;
    const Cycle time_left = std::max(due - now_, tail[nodes[scheduled]]);
    for (; helping < count_of(nodes) && tail[nodes[helping]] >= time_left; ++helping)
      help_[nodes[helping]].add(problem_->exits[k]);
  }
}

}  // namespace supersched
