#pragma once

#include <string>

#include "models/block.hpp"
#include "models/machine.hpp"
#include "models/result.hpp"

namespace supersched {

/// A row for each cycle and a column for each kind of unit in use; then cost, bound and status.
std::string terminal_chart(const Block& block, const Machine& machine, const Result& result);

}  // namespace supersched
