// Exit weights for blocks with no profile (Chase et al., section 2.2).
#pragma once

#include <functional>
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

/// Replaces the weights of a valid block with those that it has if each branch is taken with
/// `change(its chance)`. A treegion's node with several ways out is a row of branches, each of
/// which takes one way or goes on to the next: first its side exit, then its children as listed.
/// One with no weight has a side exit only if it has one child, and its end is no marker.
void change_branch_chances(Block& block, const std::function<double(double)>& change);

}  // namespace supersched
