// Where a function's addresses come from: which arguments, or its own frame.
#pragma once

#include "compiler/assembly/listing.hpp"

namespace supersched::assembly {

/// Fills in the arguments and the privacy of every access. The lines on which a compiler's comment
/// names a spill or a reload join the listing's promises.
void trace_pointers(Listing& listing);

}  // namespace supersched::assembly
