// A listing's text with some regions reordered.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/assembly/regions.hpp"

namespace supersched::assembly {

/// The region's instruction lines, in the order in which `order` has its block's instructions.
std::vector<Index> lines_in_order(const Region& region, std::span<const Index> order);

class Rewriter {
 public:
  explicit Rewriter(const Listing& listing);

  /// `lines` are the region's instruction lines in their new order. Throws std::logic_error if
  /// they are not.
  void reorder(const Region& region, std::span<const Index> lines);

  /// With `repeat_locations`, a .loc is added wherever an instruction would otherwise come under
  /// another's source line. Without, the lines are exactly the listing's.
  [[nodiscard]] std::string text(bool repeat_locations) const;

 private:
  [[nodiscard]] Index lead_of(Index line) const;

  const Listing* listing_;
  std::vector<Index> order_;  // Of all lines.
};

}  // namespace supersched::assembly
