// Which registers may still be read, at the start of each block of any control-flow graph.
#pragma once

#include <vector>

#include "compiler/operation.hpp"

namespace supersched {

/// Sorted.
using RegisterSet = std::vector<Register>;

class FlowGraph {
 public:
  explicit FlowGraph(Index block_count) : predecessors_(block_count) {}

  void add_edge(Index from, Index to) { predecessors_[to].push_back(from); }
  /// A block's reads and writes are added in the order in which they happen. What is live where
  /// control leaves the graph is a read at the end of the block.
  void add_read(Index block, Register reg) { accesses_.push_back({reg, block, false}); }
  void add_write(Index block, Register reg) { accesses_.push_back({reg, block, true}); }

  /// For each block. It walks back from each read to the writes that reach it, so loops of any
  /// shape need no iteration, and the time is about the size of the answer.
  [[nodiscard]] std::vector<RegisterSet> live_in() &&;

 private:
  struct Access {
    Register reg;
    Index block;
    bool writes;
  };

  std::vector<std::vector<Index>> predecessors_;
  std::vector<Access> accesses_;
};

}  // namespace supersched
