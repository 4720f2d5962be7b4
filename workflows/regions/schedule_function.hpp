// From a function to the same function, with every region scheduled.
#pragma once

#include <functional>

#include "compiler/regions/regions.hpp"
#include "models/result.hpp"

namespace supersched {

/// Gives a checked schedule of one region's block.
using RegionScheduler = std::function<Result(const Block&)>;

/// The function with its operations renamed, moved and given their cycles, and with only the repair
/// copies that those schedules need.
Function schedule_function(FormedFunction formed, const RegionScheduler& scheduler);

}  // namespace supersched
