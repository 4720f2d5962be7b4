// The special search for superblocks: cycle by cycle, with learned nogoods (depth_first.hpp).
//
// It keeps no window for any instruction, only what has issued and what is in flight. So a node
// of its search takes about a microsecond at any size, where one of the Gecode model's takes time
// in proportion to the block.
#pragma once

#include "bounds/prover.hpp"

namespace supersched {

extern const Engine kCycleSearch;

}  // namespace supersched
