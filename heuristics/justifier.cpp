#include "heuristics/justifier.hpp"

#include <algorithm>

namespace supersched {

namespace {

/// Sorting the nodes and placing each takes about this many ticks for a node.
constexpr std::uint64_t kTicksToPlaceANode = 30;

}  // namespace

Justifier::Justifier(const Problem& problem, std::uint64_t seed)
    : problem_(&problem),
      random_(seed),
      placer_(problem),
      resources_(problem),
      stays_(problem.size()),
      order_(problem.graph.order().begin(), problem.graph.order().end()),
      keys_(problem.size()) {
  for (Index i = 0; i < problem.size(); ++i) stays_[i] = problem.nodes[i].pinned ? 1 : 0;
  for (const Exit& exit : problem.exits) stays_[exit.node] |= exit.weight > 0 ? 1 : 0;
  stays_[problem.last_exit()] = 1;
}

/// By cycle, at random within one, and along every edge.
void Justifier::sort_order(std::span<const Cycle> cycles) {
  for (const Index i : problem_->graph.order()) {
    keys_[i] = static_cast<std::uint64_t>(cycles[i] + kNever) << 32 | random_() >> 40;
    for (const Arc& arc : problem_->graph.predecessors(i))
      keys_[i] = std::max(keys_[i], keys_[arc.node] + 1);
  }
  std::ranges::sort(order_, {}, [&](Index i) { return std::pair(keys_[i], i); });
}

Schedule Justifier::place_by(std::span<const Cycle> wishes, Budget& budget) {
  sort_order(wishes);
  placer_.clear(Deadline(&budget));
  for (const Index i : order_) placer_.place(i);
  budget.charge(kTicksToPlaceANode * order_.size());
  return placer_.cycles();
}

void Justifier::push_late(Schedule& schedule, Cycle from, Budget& budget) {
  sort_order(schedule);
  resources_.clear();
  for (const Index i : order_) resources_.reserve(i, schedule[i]);
  budget.charge(kTicksToPlaceANode * order_.size());
  for (auto i = order_.rbegin(); i != order_.rend() && schedule[*i] >= from && !budget.exhausted();
       ++i) {
    if (stays_[*i] != 0) continue;
    const Cycle latest = problem_->graph.latest_before(*i, schedule, kNever);
    if (latest == schedule[*i]) continue;
    resources_.release(*i, schedule[*i]);
    resources_.reserve(*i, schedule[*i] = resources_.last_fit(*i, latest));
    budget.charge(latest - schedule[*i]);
  }
}

Schedule Justifier::justified(std::span<const Cycle> wishes, Budget& budget) {
  Schedule schedule = place_by(wishes, budget);
  for (Cost before = kInfiniteCost; problem_->cost(schedule) < before && !budget.exhausted();) {
    before = problem_->cost(schedule);
    push_late(schedule, 1, budget);
    if (!budget.exhausted()) schedule = place_by(schedule, budget);
  }
  return schedule;
}

}  // namespace supersched
