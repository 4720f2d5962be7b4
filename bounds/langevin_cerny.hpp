// The recursive bound of Langevin and Cerny (1996).
//
// A node cannot issue before the Rim-Jain bound of its ancestors, whose own heads were found the
// same way. Mirrored, the same argument bounds the distance from a node to an exit, using only the
// nodes between the two; so those tails hold from any partial schedule. Each pass takes quadratic
// time. After a fixed amount of work, or once the budget is out, the remaining nodes get only what
// their edges imply.
#pragma once

#include <span>
#include <vector>

#include "bounds/critical_path.hpp"
#include "models/budget.hpp"
#include "models/technique.hpp"

namespace supersched {

inline constexpr Technique kLangevinCerny{
    "langevin-cerny",
    kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kTree, Rule::kPipeline})};

/// Each starts from the heads or tails of latencies alone, and raises them.
void raise_to_langevin_cerny(const Problem& problem, std::span<Cycle> heads, Budget& budget);
void raise_to_langevin_cerny(const Problem& problem, Tails& tails, Budget& budget);

/// Each node's first possible cycle.
std::vector<Cycle> langevin_cerny_heads(const Problem& problem, Budget& budget);

/// The distances to every exit.
Tails langevin_cerny_tails(const Problem& problem, Budget& budget);

}  // namespace supersched
