// The solver on a problem that a strategy has derived, a round at a time.
#pragma once

#include "solver/portfolio.hpp"
#include "solver/stages.hpp"

namespace supersched {

struct NestedSolver {
  /// `known` is trusted. The bounds are found afresh, since those of the source may not hold.
  NestedSolver(Problem problem, Solution known, const Settings& settings, Budget& budget)
      : bounded(std::move(problem), settings), incumbent(bounded.problem, std::move(known)) {
    settle_quickly(bounded, incumbent, settings, budget);
    if (!incumbent.done()) settle_by_heads(bounded, incumbent, settings, budget);
    if (!incumbent.done()) settle_by_tails(bounded, incumbent, settings, budget);
    if (!incumbent.done()) portfolio.emplace(bounded, incumbent, settings);
  }

  void run_round(Slice slice) {
    if (!incumbent.done()) portfolio->run_round(slice);
  }

  BoundedProblem bounded;
  Incumbent incumbent;
  std::optional<Portfolio> portfolio;
};

}  // namespace supersched
