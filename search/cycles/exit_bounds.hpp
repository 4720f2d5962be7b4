// The bound at a frontier: each open exit's first cycle, from the remaining work, the latencies
// in flight, and the exit before it.
#pragma once

#include <vector>

#include "search/cycles/reason.hpp"

namespace supersched::cycles {

class ExitBounds {
 public:
  explicit ExitBounds(const RankedProblem& ranked);

  /// The least cost of the open exits.
  Cost compute(const Frontier& frontier, std::uint64_t& ticks);
  /// Whether they cost `cost` or more. It is quicker than compute() on the last exit.
  bool at_least(const Frontier& frontier, Cost cost, std::uint64_t& ticks);
  /// After at_least() said so: why.
  void explain(const Frontier& frontier, Cost cost, Reason& reason);

 private:
  [[nodiscard]] Cycle implied_by_previous(const Frontier& frontier, Index exit) const;
  Cycle first_cycle(const Frontier& frontier, Index exit, Cycle known, std::uint64_t& ticks);
  void explain_exit(const Frontier& frontier, Index exit, Reason& reason);

  const RankedProblem* ranked_;
  std::vector<Cycle> cycles_;  // For each exit.
  Cost cost_ = 0;
  std::vector<Cycle> by_list_;  // The distance that each work list gave.
  std::vector<Word> witnesses_;
};

}  // namespace supersched::cycles
