// Cuts a long block into sections that follow one another.
//
// A waist is a node that a path joins to nearly every other, and to every exit. A section has two
// neighbouring waists and the nodes on the paths between them. Every schedule holds a schedule of
// each section, and its cost is the sum of theirs: an exit pays for each whole section before it,
// and for its own up to itself. So the sections' optima add up to a bound.
#pragma once

#include <vector>

#include "bounds/bounded_problem.hpp"
#include "bounds/reachability.hpp"
#include "models/subproblem.hpp"

namespace supersched {

class Waists {
 public:
  /// Sections have at least about `spacing` nodes. The problem has no rules, and outlives this.
  Waists(const BoundedProblem& bounded, Index spacing);

  /// Each is an ancestor of the next.
  [[nodiscard]] const std::vector<Index>& nodes() const { return waists_; }

  /// How many nodes no path joins to this one. Its two sections leave them out.
  [[nodiscard]] Index bypassing(Index node) const { return bypassing_[node]; }

  /// `first` is a waist, which may issue in cycle 1, or kNoNode for the block's start. `last` is a
  /// later one or the last exit, and carries the weight of the exits from there on. Every schedule
  /// keeps the `implied` edges, and the section gains those that lie within it.
  [[nodiscard]] Subproblem section(Index first, Index last, std::span<const Edge> implied) const;

 private:
  [[nodiscard]] bool are_joined(Index a, Index b) const {
    return contains(paths_.closure(a), b) || contains(paths_.closure(b), a);
  }

  const Problem* problem_;
  Reachability paths_;
  std::vector<Index> bypassing_;
  std::vector<Index> waists_;
};

}  // namespace supersched
