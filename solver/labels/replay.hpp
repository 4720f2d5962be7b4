#pragma once

#include <span>

#include "heuristics/learned/features/features.hpp"
#include "solver/labels/labels.hpp"

namespace supersched {

/// Retraces a walk, and calls `visit(number, features)` with the features of each step's state.
template <class Visit>
void replay_with_features(const Problem& problem, std::span<const Step> steps, Visit visit) {
  Features features(problem);
  ListState state(problem);
  for (Index number = 0; number < count_of(steps); ++number) {
    features.look_at(state);
    visit(number, features);
    const Choice chosen = steps[number].chosen;
    chosen ? state.issue(*chosen) : state.wait();
  }
}

}  // namespace supersched
