// From one valid block to its checked result.
#pragma once

#include "cp/solver.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"
#include "models/result.hpp"

namespace supersched {

/// Solves the block, starting from an earlier result of this solver's if one is given.
/// Throws InputError if the machine lacks one of the block's classes.
Result solve_block(const Block& block, const Machine& machine, const SolveOptions& options,
                   const Result* earlier = nullptr);

/// The best bound that needs no search: only `lower_bound` and `seconds` are set.
Result bound_block(const Block& block, const Machine& machine);

/// A `feasible` result for a schedule of the block's problem, with `seconds` left to the caller.
/// It is the only way out for a schedule: one that fails the checker throws std::logic_error.
Result checked_result(const Block& block, const Machine& machine, const Problem& problem,
                      Schedule schedule);

}  // namespace supersched
