// Describes a decision by rehearsals: cheaply at a glance, and then more closely if need be.
#pragma once

#include "heuristics/learned/network/relaxations.hpp"

namespace supersched {

class Glance {
 public:
  /// `exits` has been counted for the state. All three outlive it.
  Glance(const ListState& state, OpenExits& exits, const Shortlist& shortlist);

  /// Finds an option after which a whole rehearsal meets every exit's bound.
  [[nodiscard]] std::optional<Index> flawless_option() const;

  /// Fills in the last run of the inputs.
  void describe(Inputs& inputs);
  /// Then fills in the other two.
  void describe_closely(Inputs& inputs);

 private:
  const ListState& state_;
  OpenExits& exits_;
  const Shortlist& shortlist_;
  CycleLoad cycle_load_;
  WatchedBounds rough_;
  Rehearsal in_turn_;
  Rehearsal heaviest_first_;
};

}  // namespace supersched
