#include "compiler/rearrange/obstacle.hpp"

#include <algorithm>
#include <array>

#include "compiler/assembly/plan.hpp"

namespace supersched::assembly {
namespace {

/// This share of a cost above its bound needs no other explanation than the bound's.
constexpr double kNearBound = 0.05;

Obstacle cause_of_bound(const RegionBounds& bounds) {
  if (bounds.chain_through_memory > std::max(bounds.chain, bounds.work))
    return Obstacle::kMemoryOrder;
  return bounds.chain > bounds.work ? Obstacle::kChain : Obstacle::kUnit;
}

/// Whether the values of a register file have all of its registers that they may take.
bool fills_a_file(const Webs& webs, const Arrangement& it) {
  RegisterMask taken = 0;
  for (const Web& web : webs.all) {
    for (int copy = 0; copy < it.copies; ++copy) {
      taken |= mask_of(shifted(web.home, it.shifts[web.bundle * it.copies + copy]));
    }
  }
  return std::ranges::any_of(std::array{0, kFileSize}, [&](Register first) {
    return static_cast<std::uint32_t>(taken >> first) != 0 &&
           static_cast<std::uint32_t>((webs.available & ~taken) >> first) == 0;
  });
}

}  // namespace

Obstacle obstacle_in_straight_code(const RegionBounds& bounds, double cost,
                                   double cost_with_any_registers) {
  return cost > cost_with_any_registers + kSameCost ? Obstacle::kRegisters : cause_of_bound(bounds);
}

Obstacle obstacle_in_loop(const RegionModel& model, const RegionBounds& bounds, double cost,
                          const Arrangement& fastest, bool had_room) {
  const Obstacle cause = cause_of_bound(bounds);
  if (cause == Obstacle::kMemoryOrder || cost <= (1 + kNearBound) * bounds.greatest()) return cause;
  if (fills_a_file(model.webs, fastest)) return Obstacle::kRegisters;
  return had_room ? Obstacle::kIssueOrder : Obstacle::kOverlap;
}

}  // namespace supersched::assembly
