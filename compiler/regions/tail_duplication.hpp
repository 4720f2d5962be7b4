// Removes merge points from hot paths, by giving an edge its own copy of the region it leads to.
#pragma once

#include "compiler/regions/formation.hpp"

namespace supersched {

/// Takes the edges in order of how often they run, while the function stays within `max_growth`
/// times its size. Copies are appended, and take their share of the counts. Loop headers are never
/// copied, and with Growth::kLikeliest an edge must be the likeliest at both of its ends.
void duplicate_tails(Function& function, Growth growth, double max_growth);

}  // namespace supersched
