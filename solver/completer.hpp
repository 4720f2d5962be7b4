// Many questions about one problem, as labelling asks them.
#pragma once

#include <memory>
#include <optional>

#include "bounds/prover.hpp"
#include "solver/solver.hpp"

namespace supersched {

/// Completes partial schedules of one problem. What is proved for one serves the next.
///
/// Each `partial` holds the problem's own pins, and further ones no later than `partial.from`
/// whose predecessors are all pinned: the states that a list scheduler reaches.
class Completer {
 public:
  /// The problem and the options outlive it. Of `options`, the limits and threads are not used.
  Completer(const Problem& problem, const SolveOptions& options);

  /// Improves on `known`, which is trusted, until it is proved or the budget runs out.
  Solution best(const Partial& partial, Budget& budget, Solution known = {});

  /// Stops as soon as cost <= `target` (yes) or lower_bound > `target` (no). If neither holds,
  /// the budget ran out.
  Solution reach(const Partial& partial, Cost target, Budget& budget);

 private:
  Solution complete(const Partial& partial, Budget& budget, Solution known,
                    std::optional<Cost> target);

  const Problem* problem_;
  Settings settings_;
  BoundedProblem pinned_;                  // It has the pins of the question in hand.
  std::optional<BoundedProblem> bounded_;  // It has only the problem's own.
  const Engine* engine_ = nullptr;
  std::unique_ptr<Prover> prover_;
};

}  // namespace supersched
