#include "solver/strategies/repair.hpp"

#include <fmt/format.h>

#include "bounds/dominance.hpp"
#include "bounds/mirror.hpp"
#include "models/subproblem.hpp"
#include "solver/strategies/mirror_prover.hpp"

namespace supersched {
namespace {

/// A node of the Gecode model costs more than one of a special search.
constexpr std::uint64_t kTicksForASearchAttempt = 300'000;
constexpr std::uint64_t kTicksForAModelAttempt = 1'200'000;
constexpr std::uint64_t kTicksToSortANode = 20;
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

/// Going along the schedule, the last exit's bound from what remains rises to its real cycle. Each
/// rise is a chance to be chosen.
Cycle Repair::a_lossy_cycle(Budget& budget) {
  std::vector<Index> nodes(problem_.graph.order().begin(), problem_.graph.order().end());
  std::ranges::stable_sort(nodes, {}, [&](Index i) { return current_[i]; });
  std::vector<double> cycles_of_work(problem_.resource_count());
  std::vector<double> bounds(nodes.size());
  double rest = 0;
  for (Index k = count_of(nodes) - 1; k >= 0; --k) {
    rest = std::max<double>(rest, bounded_.tails.to_last_exit()[nodes[k]]);
    for (const auto& [resource, offset, length, amount] : problem_.reservations_of(nodes[k])) {
      cycles_of_work[resource] += 1.0 * amount * length / problem_.capacity[resource];
      rest = std::max(rest, cycles_of_work[resource] - 1);
    }
    bounds[k] = current_[nodes[k]] + rest;
  }
  budget.charge(kTicksToSortANode * nodes.size());
  const double end = current_[problem_.last_exit()];
  const double reached = std::uniform_real_distribution(std::min(bounds[0], end), end)(random_);
  Index last = count_of(nodes) - 1;
  while (last > 0 && bounds[last] > reached) --last;
  return std::max(problem_.from, current_[nodes[last]]);
}

Finding Repair::search(const Problem& part, Schedule guide, Cost cost, bool backwards,
                       Slice slice) {
  Budget& budget = slice.budget();
  const Settings settings = settings_.share(kMemoryParts);
  backwards = backwards && part.exits.size() == 1 && part.exits.front().weight > 0 &&
              settings.uses(kMirror, part);
  BoundedProblem bounded(part, settings, budget);
  if (guide.empty() && !backwards) bounded = with_dominance(bounded, settings, budget);
  bounded.guide = std::move(guide);
  const auto prover = backwards ? mirror_prover(bounded, settings, engine_, budget)
                                : engine_.make(bounded, settings, budget);
  const bool is_special = engine_.technique.special_search;
  return prover->find_below(
      cost, slice.next(is_special ? kTicksForASearchAttempt : kTicksForAModelAttempt));
}

void Repair::repair_some_cycles(Slice slice) {
  Budget& budget = slice.budget();
  const Cycle from = problem_.from;
  const Cycle length = current_[problem_.last_exit()] + 1 - from;
  const auto width = static_cast<Cycle>(width_ * (50 + random_below(100)) / 100);
  // With several exits, the last one's losses say little of where the cost is lost.
  const bool aims = problem_.exits.size() == 1 && random_below(5) < 3;
  const Cycle middle = aims ? a_lossy_cycle(budget) : from + random_below(length);
  const Cycle first = std::max(from, middle - width / 2);
  const Cycle end = std::min(from + length, middle + width / 2 + 1);
  std::vector<Cycle> wishes = current_;
  justifier_->push_late(wishes, middle, budget);

  const Subproblem part = cycles_of(problem_, wishes, first, end);
  Schedule before;
  for (const Index i : part.nodes) before.push_back(wishes[i]);
  before.push_back(end);
  const bool is_guided = attempts_ % 3 == 0;
  const bool wanders = attempts_ % 3 == 2;
  const Cost cost = part.problem.cost(before) + (wanders ? 1 : 0);
  const bool backwards = random_below(length) < middle - from;
  const auto [bound, better] =
      search(part.problem, is_guided ? before : Schedule{}, cost, backwards, slice);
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
  const bool shakes = problem_.exits.size() > 1 && settings_.uses(kShaking, problem_);
  while (!slice.over() && !incumbent_.done()) {
    if (incumbent_.best_cost() < cost_)
      consider(incumbent_.solution().schedule, budget, engine_.technique.name);
    const std::uint64_t start = budget.ticks();
    repair_some_cycles(slice);
    const Slice turn = slice.first((budget.ticks() - start) / 2);
    while (shakes && !turn.over()) shake(budget);
  }
  return cost_ < before;
}

bool Repair::run(Slice slice) {
  share_.spend(slice, [&](Slice part) { return improve(part); });
  return true;
}

}  // namespace supersched
