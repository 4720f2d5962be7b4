// Says why a region's best code is no faster. This is for the report, and steers no search.
#pragma once

#include <cstdint>

#include "compiler/rearrange/arrangement.hpp"
#include "compiler/rearrange/region_bounds.hpp"

namespace supersched::assembly {

/// What keeps a region from being faster.
enum class Obstacle : std::uint8_t {
  kUnit,
  kChain,
  kMemoryOrder,
  kRegisters,
  kOverlap,     ///< A loop's trips overlap less than they might.
  kIssueOrder,  ///< No order was found that loses no slot to the in-order pipeline.
};

/// `cost_with_any_registers` is the best that the solver found, had there been registers enough.
Obstacle obstacle_in_straight_code(const RegionBounds& bounds, double cost,
                                   double cost_with_any_registers);

/// `fastest` is the best arrangement of any shape, and `had_room` says whether the loop was allowed
/// to grow enough for every shape.
Obstacle obstacle_in_loop(const RegionModel& model, const RegionBounds& bounds, double cost,
                          const Arrangement& fastest, bool had_room);

}  // namespace supersched::assembly
