// Gives values registers of their own, so that they can move up past branches and other values.
#pragma once

#include "compiler/regions/region.hpp"
#include "models/machine.hpp"

namespace supersched {

/// Renames each value that shares its register and dies within the region. One that is live out
/// needs a repair copy, and is renamed only if copies are allowed, that lets it feed the region's
/// code sooner, and the copy need not delay an exit. Calls and gaps keep their registers, and so do
/// branches' results.
void rename_values(Region& region, const Machine& machine, bool allow_copies);

}  // namespace supersched
