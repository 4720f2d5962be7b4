// What each register of one file is worth to a block.
#pragma once

#include <string>

#include "solver/solve_block.hpp"

namespace supersched {

/// As solve_block(), with the result's `tradeoff` too. For that, the machine's own limit on the
/// file is set aside, and its other limits hold. The options' limits are for all of it together.
/// Throws InputError on a pipeline.
Result solve_with_tradeoff(const Block& block, const Machine& machine, const std::string& file,
                           const SolveOptions& options);

}  // namespace supersched
