// Each instruction's distance to one exit, with resources counted.
//
// It is Langevin and Cerny's recursion, cut down to look at only the nearest 64 instructions, so
// that it takes linear time. Like all in this folder it feeds a heuristic, and proves nothing.
#pragma once

#include <vector>

#include "heuristics/learned/network/workload.hpp"

namespace supersched {

struct Reach {
  Cycle tail = -kNever;  ///< It is negative if the node does not precede the exit.
  Cycle depth = 0;       ///< In this many cycles of its longest chain, nothing can serialize.
};

/// The result is indexed by node.
std::vector<Reach> reaches_to(const Workload& workload, Index exit);

}  // namespace supersched
