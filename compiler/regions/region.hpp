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
  bool forks = false;      ///< From its end, control is not sure to reach any one child.
  bool returns = false;    ///< It has no successor.
  RegisterSet live_out{};  ///< Needed where control leaves the region from here.
  Index deepest = 0;       ///< The last node to which its operations may sink.
  /// Stand-ins for all that the gap above it may do.
  std::vector<Operation> gap{};

  // These have the function's numbers, and include the registers that the region does not name.
  RegisterSet needed_at_end{};  ///< By a way out of the region, or by the gap below.
  RegisterSet made_in_gap{};    ///< The gap above it may write these, and they are live here.
};

/// Its registers are numbered afresh, so that the work on it does not grow with the function.
struct Region {
  std::vector<RegionNode> nodes;  ///< In preorder.
  /// Node by node. Each one's instruction has its `node`, and an end its `exit`.
  std::vector<Operation> operations;
  /// The function's number of each register. Those that renaming makes come after these.
  RegisterSet outer_registers;
  /// For each register that renaming made, the function's number of the one that it stands for.
  std::vector<Register> renamed_from;

  [[nodiscard]] Register register_count() const {
    return count_of(outer_registers) + count_of(renamed_from);
  }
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

/// Lets operations move down to any node that runs exactly when their own does.
void allow_sinking(Region& region);

}  // namespace supersched
