// When one ready instruction is at least as good a choice as another.
#pragma once

#include <algorithm>
#include <vector>

#include "models/problem.hpp"

namespace supersched {

/// Whether `first` can take the cycle of `second` in any schedule, giving it its own later one.
/// Both are ready. They must be of one kind, so that the swap reserves the same, and `first` must
/// precede each successor of `second` by as much, so that `second` is still in time. Only an exit
/// can cost more by issuing later, and the caller sees to it that `second` is none.
///
/// `distance(node, successor)` may know of a longer way than a direct edge; negative if not.
template <class Distance>
bool dominates(const Problem& problem, Index first, Index second, Distance distance) {
  if (problem.nodes[first].kind != problem.nodes[second].kind) return false;
  return std::ranges::all_of(problem.graph.successors(second), [&](const Arc& needed) {
    return distance(first, needed.node) >= needed.latency ||
           std::ranges::any_of(problem.graph.successors(first), [&](const Arc& arc) {
             return arc.node == needed.node && arc.latency >= needed.latency;
           });
  });
}

inline constexpr Index kNoExit = -1;

/// For each node, its place in Problem::exits, or kNoExit.
inline std::vector<Index> exit_numbers(const Problem& problem) {
  std::vector<Index> numbers(problem.size(), kNoExit);
  for (Index k = 0; k < count_of(problem.exits); ++k) numbers[problem.exits[k].node] = k;
  return numbers;
}

}  // namespace supersched
