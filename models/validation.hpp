// The boundary: code past it trusts its blocks and machines.
#pragma once

#include "models/block.hpp"
#include "models/machine.hpp"

namespace supersched {

/// Throws InputError at the first fault. An unknown class is found when block meets machine.
void validate(const Block& block);
void validate(const Machine& machine);

}  // namespace supersched
