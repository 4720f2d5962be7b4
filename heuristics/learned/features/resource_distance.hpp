// Russell's resource-based distance (section 4.2 of the thesis).
#pragma once

#include <span>

#include "models/problem.hpp"

namespace supersched {

/// Gives the least distance from a node to an exit that the units allow. Of the node's
/// `descendants`, those before the exit that share a unit need r1 cycles until the first can issue,
/// r2 to issue them all and r3 from the last to the exit. Up to three are left out where that gives
/// more. The issue slots count as one more unit.
///
/// The thesis's formula is r1 + r2 + r3, but its worked table has one less, as we do: issuing in
/// r2 cycles spans a distance of r2 - 1.
///
/// `heads` are distances from the node and `tails` to the exit, negative where there is no path.
Cycle resource_distance(const Problem& problem, std::span<const Index> descendants,
                        std::span<const Cycle> heads, std::span<const Cycle> tails);

}  // namespace supersched
