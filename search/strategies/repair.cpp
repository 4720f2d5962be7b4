#include "search/strategies/repair.hpp"

#include <fmt/format.h>

#include "cp/excerpt.hpp"
#include "search/cycles/prover.hpp"

namespace supersched {

std::string Repair::summary() const {
  return fmt::format("repair: {} attempts, lately on {:.0f} cycles", attempts_, width_);
}

void Repair::consider(std::span<const Cycle> wishes, Budget& budget, std::string_view source) {
  Schedule schedule = justifier_->place_by(wishes, budget);
  justifier_->justify(schedule, budget);
  const Cost cost = problem().cost(schedule);
  if (cost > cost_) return;
  if (cost < cost_) incumbent().offer(schedule, source);
  current_ = std::move(schedule);
  cost_ = cost;
}

void Repair::jitter(std::vector<Cycle>& wishes, Cycle middle) {
  const Cycle reach = 4 << random_below(5);
  const Cycle noise = 2 << random_below(4);
  for (Cycle& wish : wishes) {
    if (std::abs(wish - middle) <= reach) wish += random_below(2 * noise + 1) - noise;
  }
}

/// Earlier with its ancestors, or later with its descendants: a change that no few cycles contain.
void Repair::drag_a_node(std::vector<Cycle>& wishes) {
  const Graph& graph = problem().graph;
  const Cycle distance = 1 + random_below(1 + (current_[problem().last_exit()] >> random_below(6)));
  const Index node = random_below(problem().size());
  wishes[node] += random_below(2) == 0 ? distance : -distance;
  for (const Index i : graph.order()) {
    for (const Arc& arc : graph.predecessors(i)) {
      if (i != node) wishes[i] = std::max(wishes[i], wishes[arc.node] + arc.latency);
    }
  }
  for (auto i = graph.order().rbegin(); i != graph.order().rend(); ++i) {
    for (const Arc& arc : graph.successors(*i))
      wishes[*i] = std::min(wishes[*i], wishes[arc.node] - arc.latency);
  }
}

void Repair::shake(Budget& budget) {
  std::vector<Cycle> wishes = current_;
  const Cycle middle = 1 + random_below(current_[problem().last_exit()]);
  justifier_->push_late(wishes, random_below(2) == 0 ? 1 : middle, budget);
  random_below(2) == 0 ? jitter(wishes, middle) : drag_a_node(wishes);
  consider(wishes, budget, "shaking");
}

void Repair::repair_some_cycles(Slice slice) {
  Budget& budget = slice.budget();
  const Cycle from = problem().from;
  const Cycle length = current_[problem().last_exit()] + 1 - from;
  const auto width = static_cast<Cycle>(width_ * (50 + random_below(100)) / 100);
  const Cycle middle = from + random_below(length);
  const Cycle first = std::max(from, middle - width / 2);
  const Cycle end = std::min(from + length, middle + width / 2 + 1);
  std::vector<Cycle> wishes = current_;
  justifier_->push_late(wishes, middle, budget);

  const Excerpt excerpt = cycles_of(problem(), wishes, first, end);
  Schedule before;
  for (const Index i : excerpt.nodes) before.push_back(wishes[i]);
  before.push_back(end);
  cycles::Prover prover(Refined(excerpt.problem, settings(), budget), settings().share(16), budget);
  constexpr std::uint64_t kTicksForAnAttempt = 300'000;
  const cycles::Answer answer =
      prover.find_below(excerpt.problem.cost(before), slice.next(kTicksForAnAttempt));
  if (answer == cycles::Answer::kFound) {
    const Schedule better = prover.schedule();
    for (Cycle& wish : wishes) wish -= wish >= end ? end - better.back() : 0;
    for (Index k = 0; k < count_of(excerpt.nodes); ++k) wishes[excerpt.nodes[k]] = better[k];
  } else if (answer == cycles::Answer::kRefuted) {
    width_ = std::min<double>(width_ * 1.05, length);
  } else {
    width_ = std::max(4.0, width_ * 0.9);
  }
  consider(wishes, budget, "repair");
  ++attempts_;
}

bool Repair::improve(Slice slice) {
  const Cost before = cost_;
  Budget& budget = slice.budget();
  if (!justifier_) justifier_.emplace(problem(), settings().seed);
  while (!slice.over() && !incumbent().done()) {
    if (incumbent().best_cost() < cost_)
      consider(incumbent().solution().schedule, budget, "justification");
    const std::uint64_t start = budget.ticks();
    repair_some_cycles(slice);
    const Slice turn = slice.first((budget.ticks() - start) / 2);
    while (settings().uses(Technique::kShaking) && !turn.over()) shake(budget);
  }
  return cost_ < before;
}

bool Repair::run(Slice slice) {
  share_.spend(slice, [&](Slice part) { return improve(part); });
  return true;
}

}  // namespace supersched
