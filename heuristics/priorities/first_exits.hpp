#pragma once

#include <vector>

#include "models/problem.hpp"

namespace supersched {

/// For each node, the position in `problem.exits` of the first exit that waits for it. In a
/// superblock every later exit does too.
std::vector<Index> first_exits(const Problem& problem);

}  // namespace supersched
