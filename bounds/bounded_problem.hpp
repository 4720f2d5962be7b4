// What every search starts from.
#pragma once

#include <vector>

#include "bounds/critical_path.hpp"
#include "models/budget.hpp"
#include "models/technique.hpp"

namespace supersched {

/// A problem with lengthened edges, each node's first possible cycle (its head), and its least
/// distance to each exit (its tails).
struct BoundedProblem {
  /// Only the edges are done so far, since most blocks are settled before they need the tails.
  BoundedProblem(Problem original, const Settings& settings);
  /// The same for a block's problem, which is made in place.
  BoundedProblem(const Block& block, const Machine& machine, const Settings& settings);
  /// Every bound is applied.
  BoundedProblem(Problem original, const Settings& settings, Budget& budget);

  /// The edges stay as they are, and the bounds are those of latencies alone.
  static BoundedProblem as_given(Problem original);

  /// Each of these takes the bounds of latencies alone to those of Langevin and Cerny.
  void raise_heads(const Settings& settings, Budget& budget);
  void raise_tails(const Settings& settings, Budget& budget);

  /// Raises the exits' heads by Rim-Jain, but for those that are as late as in `schedule` already.
  void raise_exits(std::span<const Cycle> schedule, Budget& budget);

  [[nodiscard]] Cost lower_bound() const { return problem.cost(heads); }

  Problem problem;
  std::vector<Cycle> heads;
  Tails tails;
  /// If it is not empty, a search tries the nodes in the order of these cycles, which keep the
  /// edges.
  Schedule guide;

 private:
  void start(const Settings& settings);
};

}  // namespace supersched
