// The largest input that is accepted. Each limit is far above real use, and together they keep
// every cycle below kNever and every cost below kInfiniteCost.
#pragma once

#include "models/types.hpp"

namespace supersched::limits {

inline constexpr Index kInstructions = 20'000;
inline constexpr Index kExits = 2'000;
inline constexpr Index kEdges = 5'000'000;
inline constexpr Index kValues = 100'000;  ///< It also limits a file's registers.
inline constexpr Index kRegisterFiles = 32;
inline constexpr Index kOptions = 64;  ///< Of one class.
/// It also limits an occupancy, a greatest delay and an option's hold on a unit.
inline constexpr Cycle kLatency = 100'000;
/// The last pin, plus the cycles that the instructions take one after another.
inline constexpr Cycle kSerialLength = 2'000'000;
/// A treegion's paths times that length.
inline constexpr std::int64_t kPathCycles = 50'000'000;
inline constexpr Index kUnitKinds = 32;
inline constexpr int kUnitCount = 1'000;  ///< It also limits an issue width.
/// An in-order pipeline has at most so many units, with those in a group counted twice.
inline constexpr int kPipelineUnits = 32;
inline constexpr int kPipelineWidth = 6;
inline constexpr int kGroupMembers = 8;
inline constexpr int kGroups = 8;

}  // namespace supersched::limits
