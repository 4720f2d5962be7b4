// Cuts a function into regions: trees of basic blocks that control reaches only by way of the root.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/function.hpp"
#include "models/limits.hpp"

namespace supersched {

/// Which successors a region takes in, of those that have no other predecessor. With kDominated it
/// takes a block that the last one dominates instead, which need not be a successor.
enum class Growth : std::uint8_t { kNone, kLikeliest, kAll, kDominated };

/// Half of what a block may have, which leaves room for markers and repair copies.
inline constexpr Index kMostMembers = limits::kExits / 2;
inline constexpr Index kMostOperations = limits::kInstructions / 2;

/// What may run between a member of a dominator path and the one before. Other regions hold it.
struct Gap {
  std::vector<Index> blocks{};  ///< Sorted.
  /// The later members of those blocks' own paths, whose code may move up into the gap.
  std::vector<Index> feeders{};
  bool has_loop = false;
};

struct Member {
  Index block;
  Index parent;  ///< Among the members; -1 for the root.
  Gap gap{};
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
