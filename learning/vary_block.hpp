#pragma once

#include "learning/draw.hpp"
#include "models/block.hpp"

namespace supersched {

/// Gives the graph as another program or profile might have it: with other exit weights, and a few
/// instructions slower, serializing or not pipelined. A block with pins keeps all but its weights.
Block vary_block(Block block, Draw& draw);

}  // namespace supersched
