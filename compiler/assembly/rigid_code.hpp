// Finds the functions in which no instruction may move, since control may arrive between two
// labels.
#pragma once

#include "compiler/assembly/listing.hpp"

namespace supersched::assembly {

/// Makes a barrier of every instruction of a function that has a branch by a fixed distance, a
/// `.reloc`, or a computed jump that no table of labels explains.
void hold_rigid_functions(Listing& listing);

}  // namespace supersched::assembly
