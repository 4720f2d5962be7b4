#include "solver/strategies/repair.hpp"

#include <fmt/format.h>

#include "bounds/dominance.hpp"
#include "models/subproblem.hpp"

namespace supersched {
namespace {

/// A node of the Gecode model costs more than one of a special search.
constexpr std::uint64_t kTicksForASearchAttempt = 300'000;
constexpr std::uint64_t kTicksForAModelAttempt = 1'200'000;
/// An attempt's tables get one part in this many of the memory.
constexpr std::size_t kMemoryParts = 16;
/// The width grows by this factor after a refutation, and shrinks by that after running out.
constexpr double kWidening = 1.05;
constexpr double kNarrowing = 0.9;
constexpr double kLeastWidth = 4;

}  // namespace

std::string Repair::summary() const {
  return fmt::format("repair: {} attempts, lately on {:.0f} cycles", attempts_, width_);
}

void Repair::consider(std::span<const Cycle> wishes, Budget& budget, std::string_view source) {
  Schedule schedule = justifier_->justified(wishes, budget);
  const Cost cost = problem_.cost(schedule);
  if (cost > cost_) return;
  if (cost < cost_) incumbent_.offer(schedule, source);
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
  const Graph& graph = problem_.graph;
  const Cycle distance = 1 + random_below(1 + (current_[problem_.last_exit()] >> random_below(6)));
  const Index node = random_below(problem_.size());
  wishes[node] += random_below(2) == 0 ? distance : -distance;
  const Cycle wish = wishes[node];
  graph.raise_forwards(wishes);
  wishes[node] = wish;
  graph.lower_backwards(wishes);
}

void Repair::shake(Budget& budget) {
  std::vector<Cycle> wishes = current_;
  const Cycle middle = 1 + random_below(current_[problem_.last_exit()]);
  justifier_->push_late(wishes, random_below(2) == 0 ? 1 : middle, budget);
  random_below(2) == 0 ? jitter(wishes, middle) : drag_a_node(wishes);
  consider(wishes, budget, kShaking.name);
}

void Repair::repair_some_cycles(Slice slice) {
  Budget& budget = slice.budget();
  const Cycle from = problem_.from;
  const Cycle length = current_[problem_.last_exit()] + 1 - from;
  const auto width = static_cast<Cycle>(width_ * (50 + random_below(100)) / 100);
  const Cycle middle = from + random_below(length);
  const Cycle first = std::max(from, middle - width / 2);
  const Cycle end = std::min(from + length, middle + width / 2 + 1);
  std::vector<Cycle> wishes = current_;
  justifier_->push_late(wishes, middle, budget);

  const Subproblem part = cycles_of(problem_, wishes, first, end);
  Schedule before;
  for (const Index i : part.nodes) before.push_back(wishes[i]);
  before.push_back(end);
  // Where no shaking wanders among schedules of equal cost, every second attempt settles for one.
  const bool wanders = attempts_ % 2 == 1 && !settings_.uses(kShaking, problem_);
  const Cost cost = part.problem.cost(before) + (wanders ? 1 : 0);
  const std::uint64_t ticks =
      engine_.technique.special_search ? kTicksForASearchAttempt : kTicksForAModelAttempt;
  const Settings settings = settings_.share(kMemoryParts);
  const BoundedProblem ordered = with_dominance({part.problem, settings, budget}, settings, budget);
  const auto [bound, better] =
      engine_.make(ordered, settings, budget)->find_below(cost, slice.next(ticks));
  if (!better.empty()) {
    for (Cycle& wish : wishes) wish -= wish >= end ? end - better.back() : 0;
    for (Index k = 0; k < count_of(part.nodes); ++k) wishes[part.nodes[k]] = better[k];
  } else if (bound >= cost) {
    width_ = std::min<double>(width_ * kWidening, length);
  } else {
    width_ = std::max(kLeastWidth, width_ * kNarrowing);
  }
  consider(wishes, budget, engine_.technique.name);
  ++attempts_;
}

bool Repair::improve(Slice slice) {
  const Cost before = cost_;
  Budget& budget = slice.budget();
  if (!justifier_) justifier_.emplace(problem_, settings_.seed);
  while (!slice.over() && !incumbent_.done()) {
    if (incumbent_.best_cost() < cost_)
      consider(incumbent_.solution().schedule, budget, engine_.technique.name);
    const std::uint64_t start = budget.ticks();
    repair_some_cycles(slice);
    const Slice turn = slice.first((budget.ticks() - start) / 2);
    while (settings_.uses(kShaking, problem_) && !turn.over()) shake(budget);
  }
  return cost_ < before;
}

bool Repair::run(Slice slice) {
  share_.spend(slice, [&](Slice part) { return improve(part); });
  return true;
}

}  // namespace supersched
