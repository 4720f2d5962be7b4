// The cycle search with no preparation: no dominance edges, and the tails as they are given. It is
// the quickest way through a small block, and its nogoods hold from any partial schedule.
#pragma once

#include "cp/first_schedules.hpp"
#include "search/cycles/depth_first.hpp"

namespace supersched::cycles {

class PlainSearch {
 public:
  PlainSearch(const Refined& refined, const Settings& settings, Budget& budget)
      : ranked_(refined.problem, refined.heads, refined.tails, budget),
        search_(ranked_, settings) {}

  /// Branch and bound from `start`, which is the problem with any pins that are past.
  void improve(const Problem& start, Incumbent& incumbent, Slice slice);

 private:
  RankedProblem ranked_;
  DepthFirst search_;
};

}  // namespace supersched::cycles
