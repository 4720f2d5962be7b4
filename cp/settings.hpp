#pragma once

#include <bitset>
#include <cstdint>

#include "cp/solver.hpp"

namespace supersched {

/// What can be switched off, to measure it. None changes an optimal cost.
enum class Technique : std::uint8_t {
  kLengthening,
  kLangevinCerny,
  kDominance,
  kSuperiority,  ///< Only on pipelines, which can have no dominance edges.
  kNogoods,
  kSharpening,
  kEndWaste,
  kMirror,
  kWindows,
  kExitFloors,
  kRepair,
  kShaking,
  kCycleSearch,
  kCount,
};

/// The options that the strategies read.
struct Settings {
  /// Throws InputError, naming the techniques, if the options switch off an unknown one.
  explicit Settings(const SolveOptions& options);

  [[nodiscard]] bool uses(Technique technique) const {
    return !without[static_cast<std::size_t>(technique)];
  }
  /// The same, with one part in `parts` of the memory.
  [[nodiscard]] Settings share(std::size_t parts) const {
    Settings part = *this;
    part.memory_bytes /= parts;
    return part;
  }

  std::bitset<static_cast<std::size_t>(Technique::kCount)> without;
  std::size_t memory_bytes;
  std::uint64_t seed;
};

}  // namespace supersched
