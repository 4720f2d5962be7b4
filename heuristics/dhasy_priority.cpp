#include "heuristics/dhasy_priority.hpp"

#include "heuristics/list_scheduler.hpp"
#include "heuristics/placer.hpp"

namespace supersched {
namespace {

/// No two holds overlap in it, so any options fit.
std::optional<Schedule> one_after_another(const Problem& problem) {
  if (!problem.has(Rule::kOptions) || problem.has(Rule::kPins)) return std::nullopt;
  Schedule cycles(problem.size());
  Cycle free = problem.from;
  for (const Index i : problem.graph.order()) {
    cycles[i] = problem.graph.earliest_after(i, cycles, free);
    free = cycles[i] + problem.kind_of(i).occupancy;
  }
  return keeps_side_constraints(problem, cycles) ? std::optional(std::move(cycles)) : std::nullopt;
}

}  // namespace

std::vector<Cost> dhasy_priorities(const Problem& problem, std::span<const Cycle> earliest,
                                   const Tails& tails, Deadline deadline) {
  std::vector<Cost> priorities(problem.size());
  for (Index k = 0; k < count_of(problem.exits) && !deadline.passes_after(problem.size()); ++k) {
    const auto [exit, weight] = problem.exits[k];
    if (weight == 0) continue;
    const Cycle lead = earliest[problem.last_exit()] + 1 - earliest[exit];
    const std::span<const Cycle> to_exit = tails.to_exit(k);
    for (Index i = 0; i < problem.size(); ++i) {
      priorities[i] += Cost{weight} * (to_exit[i] < 0 ? 0 : lead + to_exit[i]);
    }
  }
  return priorities;
}

std::optional<Schedule> dhasy_schedule(const Problem& problem, std::span<const Cycle> earliest,
                                       const Tails& tails, Budget& budget) {
  const Deadline deadline(&budget);
  const std::vector<Cost> priorities = dhasy_priorities(problem, earliest, tails, deadline);
  std::optional<Schedule> schedule = list_schedule_by(
      problem, [&](Index i) { return priorities[i]; }, deadline);
  if (schedule || !budget.out_of_time() || ListState(problem).stuck()) return schedule;
  schedule = Placer(problem, deadline).place_in_source_order();
  return schedule ? schedule : one_after_another(problem);
}

}  // namespace supersched
