// How a reader finds a region: by its label, and by the line of source that it was compiled from.
#pragma once

#include <string>
#include <vector>

#include "compiler/assembly/code_regions.hpp"

namespace supersched::assembly {

struct RegionPlace {
  std::string label;   ///< It is the last one before the region, or empty.
  std::string source;  ///< It is as in "idct.c:120", or empty if there is no .loc.
};

std::vector<RegionPlace> places_of(const Listing& listing, std::span<const CodeRegion> regions);

}  // namespace supersched::assembly
