// Turns a region's schedule back into code.
#pragma once

#include <span>

#include "compiler/regions/region.hpp"
#include "models/result.hpp"

namespace supersched {

/// Moves each operation to the node in which it lands, in an order to run them in. Then drops every
/// repair copy whose value can live in its original register after all. Throws InputError if the
/// result has no schedule.
void apply_schedule(Region& region, const Result& schedule);

/// Replaces the code of the regions' blocks with theirs, and names the registers that they made.
void write_back(std::span<const Region> regions, Function& function);

}  // namespace supersched
