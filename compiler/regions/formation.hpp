// Cuts a function into regions: trees of basic blocks that are entered only at the root.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/function.hpp"

namespace supersched {

/// Which successors a region takes in, of those that have no other predecessor.
enum class Growth : std::uint8_t { kNone, kLikeliest, kAll };

struct Member {
  Index block;
  Index parent;  ///< Among the members; -1 for the root.
};

/// In preorder, the likelier successor first.
using RegionShape = std::vector<Member>;

/// The successors that a region tries to take in, the likelier first.
std::vector<Successor> wanted_successors(const BasicBlock& block, Growth growth);

/// The region from `root` to the merge points. It stops early rather than outgrow the limits of a
/// block.
RegionShape grow_region(const Function& function, const Predecessors& predecessors, Index root,
                        Growth growth);

/// Every block, reachable or not, is in exactly one. They come in the order of their roots.
std::vector<RegionShape> form_regions(const Function& function, Growth growth);

}  // namespace supersched
