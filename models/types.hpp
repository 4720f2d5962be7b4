#pragma once

#include <cstdint>
#include <iterator>
#include <vector>

namespace supersched {

/// An instruction's position in its block, from 0.
using Index = std::int32_t;

inline constexpr Index kNoNode = -1;

/// A clock cycle, from 1, or a number of cycles.
using Cycle = std::int32_t;

/// An exit's weight as a whole number, at most 10^12.
using Weight = std::int64_t;

/// A sum of weight x cycle. No block within the limits can overflow it.
__extension__ using Cost = __int128;

/// Each instruction's issue cycle.
using Schedule = std::vector<Cycle>;

/// In a partial schedule, the cycle of an instruction that has none yet.
inline constexpr Cycle kUnscheduled = 0;

/// Later than any cycle, with room to add or subtract another.
inline constexpr Cycle kNever = 1 << 29;

/// Above any schedule's cost, with room to add another.
inline constexpr Cost kInfiniteCost = Cost{1} << 120;

/// A container's size as the signed type that indexes it.
template <class Container>
constexpr Index count_of(const Container& container) {
  return static_cast<Index>(std::size(container));
}

}  // namespace supersched
