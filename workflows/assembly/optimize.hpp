// Finds each region's best order, or a random one.
#pragma once

#include <functional>
#include <vector>

#include "models/result.hpp"
#include "workflows/assembly/source_file.hpp"
#include "workflows/batch/batch.hpp"

namespace supersched::assembly {

/// Costs are those of the region's block, so they count the values left in flight.
struct Reordering {
  double before = 0;
  double after = 0;
  double lower_bound = 0;
  double seconds = 0;
  bool optimal = false;
  Order order{};
  /// The best order was found and not used, for this reason; or it is empty.
  std::string_view withdrawn{};

  void withdraw(std::string_view reason) {
    *this = {before, before, lower_bound, seconds, false, {}, reason};
  }
};

/// One for each region. A region is reordered only if that makes it faster and its loop no slower.
/// It keeps its order if its worker fails, which `failed` is told of.
std::vector<Reordering> optimize_regions(const SourceFile& source, const BatchOptions& options,
                                         const std::function<void(std::string_view)>& failed);

/// A random legal order for each region, to test that the rules of what is legal are right.
std::vector<Reordering> shuffle_regions(const SourceFile& source, std::uint64_t seed);

/// The file's text in the new orders, once the validator has passed it. An order that it does not
/// pass is withdrawn, which `failed` is told of.
std::string validated_text(const SourceFile& source, std::span<Reordering> reorderings,
                           const validator::Promises& promises,
                           const std::function<void(std::string_view)>& failed);

}  // namespace supersched::assembly
