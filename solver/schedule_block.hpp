// From one valid block to a heuristic's checked result.
#pragma once

#include "heuristics/heuristic.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"
#include "models/result.hpp"

namespace supersched {

/// `feasible`, or `unknown` if the heuristic finds no way to keep the pins and side constraints.
/// Throws InputError if the machine lacks one of the block's classes.
Result schedule_block(const Block& block, const Machine& machine, const Heuristic& heuristic,
                      const HeuristicOptions& options = {});

}  // namespace supersched
