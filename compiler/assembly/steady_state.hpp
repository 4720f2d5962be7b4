// A region's cost starts from an idle pipeline. In a loop it starts from what the last trip left
// behind, so its best order may make the loop slower.
#pragma once

#include <span>

#include "compiler/assembly/plan.hpp"

namespace supersched::assembly {

/// Takes the regions' plans in turn. Each is timed on the shortest way round its loop from each of
/// its exits, with the plans accepted so far. Returns the regions whose plan makes one slower.
std::vector<Index> find_slower_loops(const Decoder& decoder, std::span<const CodeRegion> regions,
                                     const PlanRefs& plans);

/// The cycles that a loop takes for so many trips, from an idle pipeline.
Cycle cycles_of_trips(const RegionCode& code, const Plan& plan, int trips);

}  // namespace supersched::assembly
