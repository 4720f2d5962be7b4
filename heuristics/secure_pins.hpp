// The way out when a heuristic's own choices break a pin.
#pragma once

#include <optional>

#include "models/deadline.hpp"
#include "models/problem.hpp"
#include "models/technique.hpp"

namespace supersched {

inline constexpr Technique kSecuringPins{
    "secured-pins",
    kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kTree}),
    {Rule::kPinsAhead}};

/// The problem with everything that a pin waits for pinned too, so that no choice can break one.
/// Nothing if a short search finds no such cycles, which does not prove that there are none.
std::optional<Problem> secure_pins(const Problem& problem, Deadline deadline = Deadline());

}  // namespace supersched
