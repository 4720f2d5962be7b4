// A region's cost starts from an idle pipeline. In a loop it starts from what the last trip left
// behind, so its best order may make the loop slower.
#pragma once

#include <span>

#include "compiler/assembly/code_regions.hpp"

namespace supersched::assembly {

/// Takes the regions' orders in turn. Each is timed on the shortest way round its loop from each of
/// its exits, with the orders accepted so far. Returns the regions whose order makes one slower.
std::vector<Index> find_slower_loops(const Decoder& decoder, std::span<const CodeRegion> regions,
                                     std::span<const Order> orders);

}  // namespace supersched::assembly
