// From one valid block to its checked result.
#pragma once

#include "models/block.hpp"
#include "models/checker.hpp"
#include "models/machine.hpp"
#include "models/result.hpp"
#include "solver/solver.hpp"

namespace supersched {

/// Solves the block, starting from an earlier result of this solver's if one is given.
/// Throws InputError if the machine lacks one of the block's classes.
Result solve_block(const Block& block, const Machine& machine, const SolveOptions& options,
                   const Result* earlier = nullptr);

/// The best bound that needs no search: only `lower_bound` and `seconds` are set.
Result bound_block(const Block& block, const Machine& machine,
                   const Limits& limits = {.seconds = kNoTimeLimit});

/// As check(), but if a schedule has a choice of options and gives none, any that fit will do.
Verdict check_choosing_options(const Block& block, const Machine& machine,
                               std::span<const Cycle> cycles, std::span<const Index> order,
                               std::span<const Index> options);

/// A `feasible` result for a schedule of the block's problem, with `seconds` left to the caller.
/// It is the only way out for a schedule: one that fails the checker throws InternalError.
Result checked_result(const Block& block, const Machine& machine, const Problem& problem,
                      Schedule schedule);

/// A result whose schedule is valid, in the solver's units. Its bound may come out a little lower.
/// Throws InputError if that is negative, or above the schedule's cost.
Solution solution_of(const Problem& problem, const Result& result);

}  // namespace supersched
