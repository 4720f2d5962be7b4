// Each instruction's distance to one exit, with resources counted.
//
// It is Langevin and Cerny's recursion, cut down to look at only the nearest 64 instructions, so
// that it takes linear time. Like all in this folder it feeds a heuristic, and proves nothing.
#pragma once

#include <vector>

#include "heuristics/learned/network/workload.hpp"

namespace supersched {

struct Reach {
  Cycle tail = -kNever;  ///< Negative if it does not precede the exit.
  Cycle depth = 0;       ///< The cycles on its longest chain in which nothing can serialize.
};

/// One for each node.
std::vector<Reach> reaches_to(const Workload& workload, Index exit);

}  // namespace supersched
