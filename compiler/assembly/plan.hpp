// What is to stand in a region's place, as plain data.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "compiler/assembly/region_block.hpp"

namespace supersched::assembly {

/// Costs that differ by less are equal: exits' shares are rounded.
inline constexpr double kSameCost = 1e-4;

/// Labels are numbered within a loop whose trips overlap.
enum LoopLabel : std::uint8_t { kNoLabel, kEndLabel, kKernelLabel, kFirstEpilogueLabel };

struct Step {
  enum class Kind : std::uint8_t {
    kOperation,
    kRepeat,  ///< The loop's branch, which goes to `label` if there is another trip.
    kLeave,   ///< The loop's branch, which goes to `label` if there is none.
    kCopy,
    kJump,
    kLabel,
  };

  Index operation = kAbsent;  ///< It indexes the region's.
  Kind kind = Kind::kOperation;
  std::uint8_t label = kNoLabel;
  OperandShifts shifts{};
  std::int32_t offset_change = 0;
  Register from = kNoRegister;  ///< These two are a copy's.
  Register to = kNoRegister;

  [[nodiscard]] bool is_respelled() const {
    return shifts != OperandShifts{} || offset_change != 0;
  }
  [[nodiscard]] Operation applied_to(const Operation& written, const Decoder& decoder) const {
    return is_respelled() ? decoder.respelled(written, shifts, offset_change) : written;
  }
};

/// It is empty if the region stays as it is.
using Plan = std::vector<Step>;
/// There is one for each region of a listing, and they are kept elsewhere.
using PlanRefs = std::vector<std::reference_wrapper<const Plan>>;

/// A plan that only reorders. The block's markers are passed over.
Plan plan_of(std::span<const Index> order, Index size);

inline bool overlaps_trips(const Plan& plan) {
  return !plan.empty() && plan.back().kind == Step::Kind::kLabel;
}

/// The places of the steps that run when a loop makes so many trips, but for jumps and labels.
std::vector<Index> path_through(const Plan& plan, int trips);

}  // namespace supersched::assembly
