// One region's code, cut out of its function.
#pragma once

#include <span>
#include <vector>

#include "compiler/liveness.hpp"
#include "compiler/regions/formation.hpp"

namespace supersched {

struct RegionNode {
  Index block;    ///< In the function.
  Index parent;   ///< -1 for the root.
  Index end = 0;  ///< Its branch, or a marker. Its other operations come just before.
  std::vector<Index> children{};
  double probability = 1;  ///< That control gets here, once it has entered the region.
  bool forks = false;      ///< It has several successors, within the region or not.
  bool returns = false;    ///< It has none.
  RegisterSet live_out{};  ///< Needed where control leaves the region from here.
};

/// Its registers are numbered afresh, so that the work on it does not grow with the function.
struct Region {
  std::vector<RegionNode> nodes;  ///< In preorder.
  /// Node by node. Each one's instruction has its `node`, and an end its `exit`.
  std::vector<Operation> operations;
  /// The function's number of each register. Those that renaming makes come after these.
  RegisterSet outer_registers;
  Register register_count = 0;

  [[nodiscard]] Index node_of(Index operation) const {
    return operations[operation].instruction.node;
  }
  [[nodiscard]] bool is_end(Index operation) const {
    return operations[operation].instruction.exit.has_value();
  }
  /// Brings the nodes up to date after operations were added, moved or dropped.
  void find_ends();
  /// The nodes and instructions as a treegion, without edges.
  [[nodiscard]] Block outline() const;
};

/// For each block. Nothing is live after a return but what the return itself uses.
std::vector<RegisterSet> find_live_in(const Function& function);

/// For each node.
std::vector<RegisterSet> find_live_in(const Region& region);

/// `live_in` is the function's.
Region cut_region(const Function& function, std::span<const RegisterSet> live_in,
                  const RegionShape& shape);

}  // namespace supersched
