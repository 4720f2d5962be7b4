// The side constraints: register limits, greatest delays, and options that the reservations do not
// capture. The problem without them is a relaxation that every technique can work on. Its bounds
// hold, and a schedule of it that keeps them is a schedule of the problem.
#pragma once

#include <span>

#include "models/problem.hpp"

namespace supersched {

/// A node that takes part in breaking a side constraint, or kNoNode if the schedule keeps them all.
/// It may also name one if the options are too hard to find.
Index side_constraint_breaker(const Problem& problem, std::span<const Cycle> cycles);

inline bool keeps_side_constraints(const Problem& problem, std::span<const Cycle> cycles) {
  return !problem.has_side_constraints() || side_constraint_breaker(problem, cycles) == kNoNode;
}

Problem without_side_constraints(Problem problem);

}  // namespace supersched
