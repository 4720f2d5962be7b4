// Bounds on the cost that need no search: each exit is bounded as if it were the only one.
#pragma once

#include <span>
#include <vector>

#include "bounds/critical_path.hpp"
#include "models/budget.hpp"

namespace supersched {

/// Raises each exit's entry in `heads` to its Rim-Jain bound. An exit that is already as late as
/// in `schedule`, if one is given, cannot rise and is skipped.
void raise_exits_to_rim_jain(const Problem& problem, std::span<Cycle> heads, const Tails& tails,
                             std::span<const Cycle> schedule, Budget& budget);

/// The best of critical path, Rim-Jain and Langevin-Cerny, on lengthened edges. Each of its three
/// passes stops refining at the limits, which by default only huge blocks reach.
Cost lower_bound(const Problem& problem,
                 const Limits& each_pass = {.seconds = kNoTimeLimit, .work = 300'000});

}  // namespace supersched
