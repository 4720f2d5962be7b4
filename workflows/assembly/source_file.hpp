// From a path to weighted regions: what `import` and `optimize` both start with.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "compiler/assembly/regions.hpp"

namespace supersched::assembly {

struct SourceOptions {
  RegionOptions regions{};
  double exit_policy = 50;      ///< For the branches that have no counts.
  std::string branch_counts{};  ///< A path, or empty.
};

/// The instructions that stay in place, by kBarrierNames.
using BarrierCounts = std::array<std::int64_t, kBarrierNames.size()>;

struct SourceFile {
  /// The decoder outlives it. Throws InputError, naming the file.
  SourceFile(const std::string& path, const Decoder& decoder, const SourceOptions& options);

  std::unique_ptr<const Listing> listing;
  std::vector<Region> regions;
  BarrierCounts barriers{};  ///< In the functions asked for.
};

/// "3 atomic, 1 inline assembly", or "none".
std::string describe_barriers(const BarrierCounts& counts);

}  // namespace supersched::assembly
