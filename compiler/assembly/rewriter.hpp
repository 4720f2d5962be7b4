// A listing's text with some regions reordered.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/assembly/code_regions.hpp"

namespace supersched::assembly {

struct Rewritten {
  std::string text;
  /// For each region, the first and last of its lines in the text, counted from 1.
  std::vector<std::pair<Index, Index>> lines;
};

/// The region's statements in the order, or as written if that is empty.
std::vector<Index> statements_in_order(const CodeRegion& region, const Order& order);

/// There is an order for each region. A .loc is added wherever an instruction would otherwise come
/// under another's source line.
Rewritten rewrite(const Listing& listing, std::span<const CodeRegion> regions,
                  std::span<const Order> orders);

}  // namespace supersched::assembly
