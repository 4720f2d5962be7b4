// Branch and bound, and raising the bound, for any prover.
#pragma once

#include "bounds/prover.hpp"
#include "solver/incumbent.hpp"

namespace supersched {

/// Where in the gap between the bound and the best schedule to look.
enum class Aim : std::uint8_t {
  kAtBound,     ///< The tightest question is the quickest to decide, and its schedule is optimal.
  kLowQuarter,  ///< A refutation raises the bound of a block that stays open.
  kAnyBetter,   ///< Branch and bound.
};

/// Asks one question after another, until the incumbent is done or one stays undecided. False if
/// the prover is of no more use: it found a schedule of a relaxation that the block cannot match.
bool close_gap(Prover& prover, const Engine& engine, Incumbent& incumbent, Aim aim, Slice slice);

}  // namespace supersched
