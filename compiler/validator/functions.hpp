// What the promises mean for each instruction: what a call or a return leaves unread, and where an
// address comes from.
#pragma once

#include "compiler/validator/instruction_set.hpp"
#include "compiler/validator/symbols.hpp"

namespace supersched::validator {

/// The targets of branches must be found already.
void apply_promises(Symbols& symbols, const InstructionSet& isa, const Promises& promises);

}  // namespace supersched::validator
