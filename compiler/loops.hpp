// The loops of a control-flow graph.
#pragma once

#include <utility>
#include <vector>

#include "compiler/function.hpp"

namespace supersched {

/// A latch and its header.
using BackEdge = std::pair<Index, Index>;

inline constexpr Index kNoLoop = -1;

/// Every cycle, irreducible or not, has a back edge of a depth-first search from the entry.
struct Loops {
  explicit Loops(const Function& function);

  /// Whether the block is in the loop with this header, or in one that is nested in it.
  [[nodiscard]] bool contains(Index header, Index block) const;

  std::vector<BackEdge> back_edges;
  std::vector<Index> innermost;  ///< For each block, the header of its loop, or kNoLoop.
  std::vector<Index> outer;      ///< For each header, that of the loop around its own.
};

}  // namespace supersched
