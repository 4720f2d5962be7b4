// Many questions about one problem, as labelling asks them.
#pragma once

#include <memory>

#include "cp/solver.hpp"

namespace supersched {

/// Completes partial schedules of one problem. What is proved for one serves the next.
///
/// Each `partial` holds the problem's own pins, and further ones no later than `partial.from`
/// whose predecessors are all pinned: the states that a list scheduler reaches.
class Completer {
 public:
  /// The problem outlives it. Of `options`, the limits and threads are not used.
  Completer(const Problem& problem, const SolveOptions& options);
  Completer(const Completer&) = delete;
  Completer& operator=(const Completer&) = delete;
  ~Completer();

  /// Improves on `known`, which is trusted, until it is proved or the budget runs out.
  Solution best(const Partial& partial, Budget& budget, Solution known = {});

  /// Stops as soon as cost <= `target` (yes) or lower_bound > `target` (no). If neither holds,
  /// the budget ran out.
  Solution reach(const Partial& partial, Cost target, Budget& budget);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace supersched
