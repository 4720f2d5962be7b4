// From one valid block to a result with a checked proof, and back from a result to a verdict.
#pragma once

#include <string>
#include <string_view>

#include "models/block.hpp"
#include "models/machine.hpp"
#include "models/result.hpp"
#include "solver/solver.hpp"

namespace supersched {

/// A result's `no_proof`, if larger limits might give one.
inline constexpr std::string_view kLimitsRanOut = "the limits ran out";

/// As solve_block(), with a `proof` or a `no_proof`. The solver gets half of the limits. If it does
/// not close the block, `lower_bound` is what the proof shows, which may be less than it found.
Result certify_block(const Block& block, const Machine& machine, const SolveOptions& options,
                     const Result* earlier = nullptr);

/// Why the result's proof does not show its status and bound, or nothing if it does. The result is
/// not trusted, but verify_result() has passed it.
std::string check_proof(const Block& block, const Machine& machine, const Result& result);

}  // namespace supersched
