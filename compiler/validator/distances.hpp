// Code that is entered by counting bytes has entries that no label shows.
#pragma once

#include "compiler/validator/symbols.hpp"

namespace supersched::validator {

/// Freezes each function that has a `.reloc`, a branch by a fixed distance, a label that is used
/// with an offset, or a label from which a jump is computed although no table mentions it.
void freeze_counted_code(Symbols& symbols);

}  // namespace supersched::validator
