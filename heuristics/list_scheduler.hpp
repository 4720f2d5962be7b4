// The one list scheduler. Heuristics differ only in how they choose from the ready list.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "heuristics/list_state.hpp"
#include "models/deadline.hpp"
#include "models/side_constraints.hpp"

namespace supersched {

/// Runs to the end. `choose(state)` gives a ready instruction, or nothing to wait a cycle.
/// There is no schedule only if the choices break a pin or a side constraint, or the deadline
/// passes.
template <class Choose>
std::optional<Schedule> list_schedule(ListState state, Choose&& choose,
                                      Deadline deadline = Deadline()) {
  while (state.running()) {
    if (deadline.passes_after(state.ticks_per_step())) return std::nullopt;
    const std::optional<Index> choice = choose(std::as_const(state));
    choice ? state.issue(*choice) : state.wait();
  }
  if (state.stuck() || !keeps_side_constraints(state.problem(), state.cycles()))
    return std::nullopt;
  return std::move(state).take_cycles();
}

/// The candidate with the greatest `priority(node)`, and the first in source order among equals.
template <class Priority>
Index best_by(std::span<const Index> candidates, Priority&& priority) {
  Index best = candidates.front();
  if (candidates.size() == 1) return best;
  auto greatest = priority(best);
  for (const Index node : candidates.subspan(1)) {
    const auto value = priority(node);
    if (value < greatest || (node > best && !(greatest < value))) continue;
    best = node;
    greatest = value;
  }
  return best;
}

/// Always issues the ready instruction with the greatest `priority(node)`.
template <class Priority>
std::optional<Schedule> list_schedule_by(const Problem& problem, Priority&& priority,
                                         Deadline deadline = Deadline()) {
  return list_schedule(
      ListState::guarded(problem),
      [&](const ListState& state) { return best_by(state.ready(), priority); }, deadline);
}

}  // namespace supersched
