// The regions of Sweany and Beaty's dominator-path scheduling: paths down the dominator tree.
#pragma once

#include "compiler/regions/formation.hpp"

namespace supersched {

/// Each path goes on to the most often run block that its last one dominates immediately, of those
/// that cannot run twice without it. So a path may pass over a loop, but never enters one, and an
/// instruction that moves up still runs once before each run of its own block.
std::vector<RegionShape> form_dominator_paths(const Function& function);

}  // namespace supersched
