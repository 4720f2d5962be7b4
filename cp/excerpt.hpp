// Smaller problems cut from a block.
#pragma once

#include <span>
#include <vector>

#include "models/problem.hpp"

namespace supersched {

struct Excerpt {
  Problem problem;
  std::vector<Index> nodes;  ///< Which of the block's each one is. An added exit has no entry.
};

/// One exit and its ancestors, with weight 1. Every schedule of the block holds one of this.
Excerpt ancestors_of(const Problem& problem, Index exit, std::span<const Cycle> tails);

/// What a schedule issues from cycle `first` to before `end`. Earlier nodes become releases, and
/// later ones a single exit at `end` that carries their weight. Units held across either border
/// are only approximated, so a better schedule of this is a suggestion for the block.
Excerpt cycles_of(const Problem& problem, const Schedule& schedule, Cycle first, Cycle end);

}  // namespace supersched
