#include "solver/labels/deadlines.hpp"

#include <algorithm>

#include "bounds/edge_lengthening.hpp"
#include "bounds/langevin_cerny.hpp"
#include "bounds/lower_bound.hpp"

namespace supersched {

Deadlines::Deadlines(const Problem& problem, Budget& budget)
    : lengthened_(with_lengthened_edges(problem)),
      tails_(langevin_cerny_tails(lengthened_, budget)),
      heads_(earliest_cycles(lengthened_)) {}

void Deadlines::look_at(const ListState& state, const Schedule& optimal, Budget& budget) {
  const Cost optimum = lengthened_.cost(optimal);
  const Cost bound = lengthened_.cost(heads_);
  if (optimum != optimum_ || (bound < optimum && raised_in_ < state.now())) {
    raise_heads(state, optimal, budget);
    const Cost raised = lengthened_.cost(heads_);
    if (optimum != optimum_ || raised > bound) set_latest(optimum - raised);
    optimum_ = optimum;
  }
  count_room(state, optimal[lengthened_.last_exit()]);
  budget.charge(spare_.size() + lengthened_.size());
}

void Deadlines::raise_heads(const ListState& state, const Schedule& optimal, Budget& budget) {
  raised_in_ = state.now();
  for (const Index i : lengthened_.graph.order()) {
    const Cycle cycle = state.cycles()[i];
    if (cycle != kUnscheduled) {
      heads_[i] = cycle;
      continue;
    }
    heads_[i] = lengthened_.graph.earliest_after(i, heads_, std::max(heads_[i], state.now()));
  }
  if (lengthened_.cost(heads_) < lengthened_.cost(optimal)) {
    raise_exits_to_rim_jain(lengthened_, heads_, tails_, optimal, budget);
  }
}

void Deadlines::set_latest(Cost gap) {
  latest_ = latest_cycles(lengthened_);
  for (Index k = 0; k < count_of(lengthened_.exits); ++k) {
    const auto [exit, weight] = lengthened_.exits[k];
    if (weight == 0 || gap / weight >= kNever) continue;
    const Cycle deadline = heads_[exit] + static_cast<Cycle>(gap / weight);
    const std::span<const Cycle> to_exit = tails_.to_exit(k);
    for (Index i = 0; i < lengthened_.size(); ++i) {
      if (to_exit[i] >= 0) latest_[i] = std::min(latest_[i], deadline - to_exit[i]);
    }
  }
}

void Deadlines::count_room(const ListState& state, Cycle end) {
  const Cycle now = state.now();
  // Leaving out far deadlines loses only strength, and keeps long latencies from costing time.
  window_ = std::clamp(end - now + 1, 1, 4 * lengthened_.size());
  spare_.assign(static_cast<std::size_t>(window_) * lengthened_.resource_count(), 0);
  for (Index i = 0; i < lengthened_.instruction_count; ++i) {
    if (state.cycles()[i] != kUnscheduled) continue;
    for (const Reservation& use : lengthened_.reservations_of(i)) {
      const Cycle due = latest_[i] + use.offset - now;
      for (Cycle c = due; c < std::min(due + use.length, window_); ++c) {
        spare_[use.resource * window_ + c] -= use.amount;
      }
    }
  }
  for (Index r = 0; r < lengthened_.resource_count(); ++r) {
    int room = 0;
    int least = kNever;
    for (Cycle c = 0; c < window_; ++c) {
      int& cell = spare_[r * window_ + c];
      room += cell + lengthened_.capacity[r] - state.resources().taken(r, now + c);
      cell = least = std::min(least, room);
    }
  }
}

int Deadlines::spare(Index resource, Cycle now, Cycle cycle) const {
  return cycle < now ? kNever : spare_[resource * window_ + std::min(cycle - now, window_ - 1)];
}

bool Deadlines::refute(const ListState& state, Choice choice) const {
  const Cycle now = state.now();
  if (choice) {
    return std::ranges::any_of(lengthened_.reservations_of(*choice), [&](const Reservation& use) {
      return use.offset == 0 && spare(use.resource, now, latest_[*choice] - 1) < use.amount;
    });
  }
  for (Index r = 0; r < lengthened_.resource_count(); ++r) {
    const int wasted = lengthened_.capacity[r] - state.resources().taken(r, now);
    if (spare(r, now, kNever) < wasted) return true;
  }
  return false;
}

}  // namespace supersched
