// Smaller problems cut from a superblock.
#pragma once

#include <span>
#include <vector>

#include "models/problem.hpp"

namespace supersched {

struct Subproblem {
  Problem problem;
  std::vector<Index> nodes;  ///< Which node of the block each one is. An added exit has no entry.
};

/// One exit, with weight 1, and its ancestors: the nodes whose tail to it is not negative. Every
/// schedule of the block holds a schedule of this.
Subproblem ancestors_of(const Problem& problem, Index exit, std::span<const Cycle> tails);

/// What a schedule issues from cycle `first` to before `end`. Earlier nodes become releases, and
/// later ones a single exit at `end` that carries their weight and the last exit's. Units held
/// across either border are only approximated, so a better schedule of this is a suggestion for the
/// block.
Subproblem cycles_of(const Problem& problem, const Schedule& schedule, Cycle first, Cycle end);

}  // namespace supersched
