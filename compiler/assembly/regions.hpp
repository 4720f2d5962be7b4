// The stretches of a listing whose instructions can be reordered, each as a block.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "compiler/assembly/listing.hpp"

namespace supersched::assembly {

struct RegionOptions {
  std::vector<std::string> functions{};  ///< Only these, unless it is empty.
  bool basic_blocks = false;             ///< No region goes on past a conditional branch.
  bool no_volatile = false;              ///< Loads may pass loads.

  [[nodiscard]] bool includes(const Function& function) const {
    return functions.empty() || std::ranges::count(functions, function.name) > 0;
  }
};

/// Control enters only at its top, and leaves at its end or by a conditional branch.
struct Region {
  std::string_view function;
  /// The line of each of the block's instructions. The several that a pseudo-instruction expands
  /// to share one, and are joined.
  std::vector<Index> lines{};
  /// The lines of the branches that leave it early. If there are any, the block ends in a marker of
  /// weight 1 for each of them and for its end, which waits for all results so far.
  std::vector<Index> side_exits{};
  Block block{};
};

/// Those of two instructions or more, in the file's order. `group` names the file in the blocks.
/// Throws InputError if one of the functions asked for is missing.
std::vector<Region> form_regions(const Listing& listing, const std::string& group,
                                 const RegionOptions& options);

}  // namespace supersched::assembly
