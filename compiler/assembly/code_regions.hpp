// The stretches of a listing whose instructions can be reordered, each as a block.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/assembly/listing.hpp"
#include "compiler/liveness.hpp"
#include "compiler/loops.hpp"

namespace supersched::assembly {

/// A loop whose branch has no counts is taken to make so many trips.
inline constexpr int kUsualTrips = 8;

struct RegionOptions {
  std::vector<std::string> functions{};  ///< Only these, unless it is empty.
  bool basic_blocks = false;             ///< No region goes on past a conditional branch.

  [[nodiscard]] bool includes(const FunctionRange& function) const;
};

/// A function's control-flow graph, with what its regions need to know of it.
struct AnalysedFunction {
  AnalysedFunction(const Listing& listing, const FunctionRange& of);

  const FunctionRange* range;
  Function function;
  Loops loops;
  std::vector<RegisterSet> live_in;
};

/// Control enters only at its top, and leaves at its end or by a conditional branch.
struct CodeRegion {
  std::shared_ptr<const AnalysedFunction> owner;
  Index first_block;  ///< It has the function's blocks from this one to the next, inclusive.
  Index last_block;
  /// The statement of each of the block's instructions. The several that a pseudo-instruction
  /// expands to share one, and are joined.
  std::vector<Index> statements{};
  /// The statements of the branches that leave it early. If there are any, the block ends in a
  /// marker of weight 1 for each of them and for its end, which waits for all results so far.
  std::vector<Index> side_exits{};
  Block block{};
  double runs = 1;  ///< How often it is entered, by the branch counts or else by its loops' depth.
  std::optional<double> trips{};  ///< This is a loop's mean, if its branch has counts.

  /// Whether it is one block that ends in a branch to its own start.
  [[nodiscard]] bool is_loop() const;
  [[nodiscard]] int loop_depth() const;
};

/// Those of two instructions or more, in the file's order. `group` names the file in the blocks.
/// Throws InputError if one of the functions asked for is missing.
std::vector<CodeRegion> form_regions(const Listing& listing, const std::string& group,
                                     const RegionOptions& options);

}  // namespace supersched::assembly
