// Refutes many choices of a step at once, by counting.
//
// Given a lower bound on each exit's cycle, an optimal schedule can delay an exit only by what the
// gap between the optimum and those bounds pays for. That gives each exit a deadline, and through
// the tails each instruction. Take a resource and a cycle d, and subtract what is due by d from
// what is free from now to d: only that much may go to anything else. A choice that spends more,
// on an instruction that is not due by d or by waiting, is in no optimal schedule.
//
// The bounds hold for the rest of a walk, which only ever adds pins. The deadlines hold for as long
// as the optimum stays the same.
#pragma once

#include <vector>

#include "bounds/critical_path.hpp"
#include "heuristics/list_state.hpp"
#include "models/budget.hpp"
#include "solver/labels/labels.hpp"

namespace supersched {

class Deadlines {
 public:
  /// The problem outlives it.
  Deadlines(const Problem& problem, Budget& budget);

  /// Valid distances to the exits.
  [[nodiscard]] const Tails& tails() const { return tails_; }

  /// Turns to a later state of the walk, of which `optimal` is an optimal completion.
  void look_at(const ListState& state, const Schedule& optimal, Budget& budget);

  /// Whether the choice is proved non-optimal in that state.
  [[nodiscard]] bool refute(const ListState& state, Choice choice) const;

 private:
  void raise_heads(const ListState& state, const Schedule& optimal, Budget& budget);
  void set_latest(Cost gap);
  void count_room(const ListState& state, Cycle end);
  /// The least that is to spare of the resource, over the deadlines from now to `cycle`.
  [[nodiscard]] int spare(Index resource, Cycle now, Cycle cycle) const;

  Problem lengthened_;
  Tails tails_;
  std::vector<Cycle> heads_;
  std::vector<Cycle> latest_;
  Cost optimum_ = -1;  // latest_ holds for this optimum.
  Cycle raised_in_ = 0;
  Cycle window_ = 0;
  std::vector<int> spare_;  // A row of window_ cycles for each resource.
};

}  // namespace supersched
