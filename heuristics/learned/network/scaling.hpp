// Turns estimates into inputs of a size that suits a network.
#pragma once

#include <bit>
#include <span>

#include "heuristics/learned/network/lanes.hpp"

namespace supersched {

// Scales bring an input's usual values near 1, where squashing keeps the most detail.
inline constexpr float kShareScale = 2;  // Shares and weights lie between 0 and 1.
inline constexpr float kExtraCostScale = 2;
inline constexpr float kBoundScale = 0.25F;
inline constexpr float kDescendantsScale = 0.25F;
inline constexpr float kNextLoadScale = 0.5F;
inline constexpr float kLastLoadScale = 0.0625F;

/// Maps each named input into the range from -2 to 2.
template <class Named, class Value, std::size_t kCount>
void squash(const Named& named, std::span<Value, kCount> values) {
  std::ranges::copy(std::bit_cast<std::array<Value, kCount>>(named), values.begin());
  for (Value& value : values) value = 2 * value / (2 + (value < 0 ? -value : value));
}

/// Weights may differ by many powers of ten, so sums of them are also given as shares.
inline PerOption share_of(PerOption part, PerOption whole) {
  constexpr float kNearlyZero = 1e-20F;
  return kShareScale * part / lane_max(whole, all_lanes(kNearlyZero));
}
inline PerOption share_of_largest(PerOption values) {
  return share_of(values, all_lanes(largest_lane(values)));
}
inline PerOption is_largest(PerOption values) { return ones_where(values == largest_lane(values)); }
inline PerOption over_smallest(PerOption values) { return values - smallest_lane(values); }

}  // namespace supersched
