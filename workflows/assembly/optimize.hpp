// Finds each region's best code, or random code that does the same.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "compiler/rearrange/search.hpp"
#include "workflows/assembly/source_file.hpp"
#include "workflows/batch/batch.hpp"

namespace supersched::assembly {

/// A loop's costs are cycles a trip. Others are those of the region's block, so they count the
/// values left in flight, as a loop's do if it is only reordered.
struct RegionResult {
  double before = 0;
  double after = 0;
  double lower_bound = 0;
  double seconds = 0;
  Plan plan{};
  Index growth = 0;
  std::optional<Obstacle> obstacle{};  ///< Only a search that may rename finds one.
  std::string busiest_unit{};
  /// A better plan was found and not used, for this reason; or it is empty.
  std::string_view withdrawn{};

  [[nodiscard]] bool is_optimal() const {
    return withdrawn.empty() && after <= lower_bound + kSameCost;
  }
  void withdraw(std::string_view reason) {
    *this = {before, before, lower_bound, seconds, {}, 0, obstacle, busiest_unit, reason};
  }
};

struct OptimizeOptions {
  bool reorder_only = false;
  Index growth = 0;  ///< Loops may add so many instructions in all.
  /// A region has at most so many steps for each of its instructions, and more if it is in a loop.
  std::uint64_t effort = kNoWorkLimit;
  BatchOptions batch{};
};

using Complaint = std::function<void(std::string_view)>;

/// One for each region. A region is rewritten only if that makes it faster and its loop no slower.
/// It stays as it is if its worker fails, which `failed` is told of.
std::vector<RegionResult> optimize_regions(const SourceFile& source, const OptimizeOptions& options,
                                           const Complaint& failed);

/// The effort with which all regions together have so many steps.
std::uint64_t effort_within(const SourceFile& source, std::uint64_t steps);

/// A random legal plan for each region, to test that the rules of what is legal are right.
std::vector<RegionResult> shuffle_regions(const SourceFile& source, const OptimizeOptions& options,
                                          std::uint64_t seed);

/// The file's text with the plans, once the validator has passed it. A plan that it does not
/// pass is withdrawn, which `failed` is told of.
std::string validated_text(const SourceFile& source, std::span<RegionResult> results,
                           const Complaint& failed);

}  // namespace supersched::assembly
