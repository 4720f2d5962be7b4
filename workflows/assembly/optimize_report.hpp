// What `optimize` prints.
#pragma once

#include <span>
#include <string>

#include "workflows/assembly/optimize.hpp"

namespace supersched::assembly {

/// A table of the regions that gain most, at most `rows` of them, then the totals and the barriers.
std::string report_for_terminal(const SourceFile& source, std::span<const RegionResult> results,
                                std::size_t rows);

/// JSON Lines: one for each region, then one with the totals and the barriers.
std::string report_as_json(const SourceFile& source, std::span<const RegionResult> results);

}  // namespace supersched::assembly
