#pragma once

#include <span>
#include <string>

#include "models/block.hpp"

namespace supersched {

/// The block's dependence graph for Graphviz. Implied edges are dashed. Each instruction shows
/// its cycle, unless `cycles` is empty.
std::string to_dot(const Block& block, std::span<const Cycle> cycles = {});

}  // namespace supersched
