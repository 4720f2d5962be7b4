// A block on a machine as a MiniZinc model, for other solvers.
#pragma once

#include <string>

#include "models/block.hpp"
#include "models/machine.hpp"

namespace supersched {

/// A whole model that minimizes the block's cost, and prints each schedule as a line of results.
/// Throws InputError for an in-order machine.
std::string block_to_minizinc(const Block& block, const Machine& machine);

}  // namespace supersched
