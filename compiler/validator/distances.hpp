// Code that is entered by counting bytes has entries that no label shows.
#pragma once

#include "compiler/validator/symbols.hpp"

namespace supersched::validator {

/// Freezes each function that has a `.reloc`, a branch by a fixed distance, a label that is used
/// with an offset, or a computed jump that no table of distances between labels explains.
void freeze_counted_code(Symbols& symbols);

}  // namespace supersched::validator
