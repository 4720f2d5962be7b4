// Four numbers in one vector register. They are either four resources or four options.
#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "models/types.hpp"

namespace supersched {

inline constexpr int kLaneCount = 4;

using Lanes = float __attribute__((vector_size(kLaneCount * sizeof(float))));

inline Lanes all_lanes(float value) { return Lanes{} + value; }
inline Lanes lane_max(Lanes a, Lanes b) { return a > b ? a : b; }
inline Lanes lane_min(Lanes a, Lanes b) { return a < b ? a : b; }
inline float largest_lane(Lanes a) { return std::max(std::max(a[0], a[1]), std::max(a[2], a[3])); }
inline float smallest_lane(Lanes a) { return std::min(std::min(a[0], a[1]), std::min(a[2], a[3])); }

inline Lanes rounded_up(Lanes a) {
  const Lanes whole = __builtin_convertvector(__builtin_convertvector(a, decltype(a > 0)), Lanes);
  return whole < a ? whole + 1 : whole;
}

/// Gives 1 in the lanes in which a comparison holds, and otherwise 0.
inline Lanes ones_where(decltype(Lanes{} > 0) holds) { return holds ? all_lanes(1) : Lanes{}; }

/// This stands for "no such value" in a maximum, and negated in a minimum.
inline constexpr float kFarBelow = -1e7F;

/// An option is an instruction to issue now, or nothing to wait.
using Option = std::optional<Index>;

inline constexpr Index kMostOptions = kLaneCount;

/// The choices that are weighed in one decision, the most promising first. The places past `size`
/// repeat the first, so that a minimum or maximum may be taken over all.
struct Shortlist {
  explicit Shortlist(Option first) : options{first, first, first, first} {}

  void add(Option option) { options[size++] = option; }

  std::array<Option, kMostOptions> options;
  Index size = 1;
};

/// Each place of a shortlist has a lane.
using PerOption = Lanes;

}  // namespace supersched
