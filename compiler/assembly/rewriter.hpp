// A listing's text with some regions rewritten.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/assembly/plan.hpp"

namespace supersched::assembly {

struct Rewritten {
  std::string text;
  /// For each region, the first and last of its lines in the text, counted from 1.
  std::vector<std::pair<Index, Index>> lines;
};

/// The region's statements as the plan has them, or as written if that is empty.
std::vector<Index> statements_in_order(const CodeRegion& region, const Plan& plan);

/// A .loc is added wherever an instruction would otherwise come
/// under another's source line.
Rewritten rewrite(const Listing& listing, std::span<const CodeRegion> regions,
                  const PlanRefs& plans);

}  // namespace supersched::assembly
