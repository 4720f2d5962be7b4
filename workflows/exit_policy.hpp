// Exit weights for blocks with no profile (Chase et al., section 2.2).
#pragma once

#include <span>
#include <vector>

#include "models/block.hpp"

namespace supersched {

/// Replaces the weights of a valid block: every side exit is taken `percent` times in a hundred
/// once it is reached, with 0 <= percent < 100. In a treegion, a node with several children has
/// no side exit, and they are equally likely. A basic block is left as it is.
void apply_exit_policy(Block& block, double percent);

/// Gives for each side exit of a superblock the chance that it is taken once it is reached, or 0 if
/// it is never reached.
std::vector<double> side_exit_chances(const Block& block);

/// This is the inverse: it replaces a superblock's weights with those that the chances give.
void set_side_exit_chances(Block& block, std::span<const double> chances);

}  // namespace supersched
