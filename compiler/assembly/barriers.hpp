// The safety rules that concern single instructions and their neighbours. The names listed in
// barriers.cpp fill the gaps in LLVM's tables, which lack some side effects and all fused pairs.
#pragma once

#include "compiler/assembly/listing.hpp"

namespace supersched::assembly {

/// Makes calls, and what is not understood well enough to move, opaque. Marks the other operations
/// as fixed, joined or volatile where they must be.
void apply_safety_rules(Listing& listing);

}  // namespace supersched::assembly
