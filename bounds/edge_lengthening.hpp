// Two instructions that an edge orders, and that cannot share a resource, are at least as far
// apart as the first distance at which their reservations no longer collide. That is so for any
// edge at a serializing instruction, and between two users of a single unit.
#pragma once

#include "models/problem.hpp"
#include "models/technique.hpp"

namespace supersched {

inline constexpr Technique kLengthening{
    "lengthening",
    kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kTree, Rule::kPipeline})};

/// The least distance, from `distance` on, at which `to` can follow `from`.
Cycle first_clear_distance(const Problem& problem, Index from, Index to, Cycle distance);

/// Makes each edge as long as its two ends force. The problem keeps the same schedules.
void lengthen_edges(Problem& problem);
Problem with_lengthened_edges(Problem problem);

}  // namespace supersched
