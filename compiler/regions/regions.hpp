// From a function to the blocks that schedulers take: the whole of region formation.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "compiler/regions/region.hpp"
#include "models/machine.hpp"

namespace supersched {

struct RegionKind {
  std::string_view name;
  Growth growth;
  /// Tail duplication may make a function this many times its size; 1 allows none.
  double max_growth;
};

inline constexpr double kUsualMaxGrowth = 2;

inline constexpr RegionKind kBasicBlocks{"basic-block", Growth::kNone, 1};
inline constexpr RegionKind kLinearRegions{"linear", Growth::kLikeliest, 1};
inline constexpr RegionKind kSuperblocks{"superblock", Growth::kLikeliest, kUsualMaxGrowth};
inline constexpr RegionKind kTreegions{"treegion", Growth::kAll, 1};
inline constexpr RegionKind kDuplicatedTreegions{"duplicated treegion", Growth::kAll,
                                                 kUsualMaxGrowth};
inline constexpr RegionKind kDominatorPaths{"dominator-path", Growth::kDominated, 1};
inline constexpr std::array kRegionKinds{kBasicBlocks, kLinearRegions, kSuperblocks, kTreegions,
                                         kDominatorPaths};

struct FormedFunction {
  Function function;  ///< After tail duplication.
  std::vector<Region> regions;
  /// One for each region, valid, and with its indices. Only treegions have `nodes`.
  std::vector<Block> blocks;
};

/// Throws InputError, naming the basic block, if a region passes the limits of a block.
FormedFunction form_function(Function function, const RegionKind& kind, const Machine& machine);

}  // namespace supersched
