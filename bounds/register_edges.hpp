// Edges that the register limits imply.
//
// Whenever a node issues, a value is surely live if the edges put its def no later and one of its
// uses later. If those values overfill a file, there is no schedule. If they just fill it, no other
// is live then: one that is defined by then has had all its uses, and one that is needed later is
// defined later. Each of these is an edge that every schedule keeps, so all other bounds gain by
// it.
#pragma once

#include "models/budget.hpp"
#include "models/technique.hpp"

namespace supersched {

inline constexpr Technique kRegisterEdges{
    "register-edges", kSideConstraints.with({Rule::kPins, Rule::kPinsAhead}), {Rule::kRegisters}};

enum class EdgesFound : std::uint8_t { kNone, kSome, kNoSchedule };

/// Adds them to the graph. It takes quadratic time or more, and leaves a large problem as it is.
EdgesFound add_register_edges(Problem& problem, Budget& budget);

}  // namespace supersched
