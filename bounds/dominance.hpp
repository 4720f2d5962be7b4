// Orders look-alike parts of the graph, such as the iterations of an unrolled loop.
//
// Rank the nodes, and consider the optimal schedule whose cycles, read in rank order, are
// lexicographically least. Take disjoint pairs (a, b) of interchangeable nodes, a ranked before b
// and b no exit, and give each a the earlier of the pair's two cycles and each b the later. The
// same resources are reserved and no exit is later. If every edge is sure to survive, the result
// is optimal and lexicographically no greater, so it is the same schedule: each a already issued
// no later than its b. That is a new edge, true of this one schedule along with all others found
// so, and each helps to show that further swaps keep their edges.
//
// One pair alone is Heffernan and Wilken's superior node; several generalize the isomorphic
// subgraphs of Malik, McInnes and van Beek. Pinned nodes are never paired. It takes a distance
// matrix, and a bounded attempt for each pair of unordered nodes.
#pragma once

#include "bounds/bounded_problem.hpp"

namespace supersched {

inline constexpr Technique kDominance{"dominance", {Rule::kPins, Rule::kPinsAhead}};

/// A problem with the same optimum, more edges that order, and none that others imply. Its heads
/// and tails hold only of its own schedules. It returns what it has when the budget runs out.
BoundedProblem with_dominance(const BoundedProblem& bounded, const Settings& settings,
                              Budget& budget);

/// What a proof needs to show the same edges.
struct Swaps {
  struct Pair {
    Index early;
    Index late;
  };

  std::vector<Index> ranking{};
  std::vector<std::vector<Pair>> found{};  ///< Each relies on the edges of those before it.
  Graph graph{};                           ///< It has the new edges, lengthened.
};

/// It pairs only nodes of one kind, since a proof's checker knows no other likeness.
Swaps find_swaps(const BoundedProblem& bounded, Budget& budget);

}  // namespace supersched
