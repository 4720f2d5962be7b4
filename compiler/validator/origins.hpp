// Follows each function's arguments and its stack pointer through the registers, on all paths.
#pragma once

#include "compiler/validator/instruction_set.hpp"
#include "compiler/validator/symbols.hpp"

namespace supersched::validator {

/// Says of each access which arguments it comes from, and whether it is private: a spill, or in
/// the function's own frame while no other register and no memory has an address there.
void trace_origins(Symbols& symbols, const InstructionSet& isa, const Promises& promises);

}  // namespace supersched::validator
