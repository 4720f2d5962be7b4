#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "supersched/models/types.hpp"

namespace supersched {

/// A kind of functional unit.
struct Unit {
  std::string name{};
  int count = 1;
};

struct InstructionClass {
  std::string name{};
  Index unit = 0;  ///< Indexes Machine::units.
  /// What readers give an instruction of this class that states no value of its own.
  std::optional<Cycle> latency{};
  std::optional<Cycle> occupancy{};
};

/// Replaces the latency of one kind of instruction ("load", "default", ...) in formed regions.
struct KindLatency {
  std::string kind{};
  Cycle latency = 1;
};

struct Machine {
  std::string name{};
  int issue_width = 1;
  std::vector<Unit> units{};
  std::vector<InstructionClass> classes{};
  bool ignore_occupancy = false;
  bool ignore_serializing = false;
  std::vector<KindLatency> latencies{};
  bool speculate_loads = false;  ///< Loads never trap, so formed regions may hoist them.

  /// The class of that name, in any letter case. Throws InputError, naming the valid ones.
  [[nodiscard]] const InstructionClass& class_named(std::string_view class_name) const;
};

}  // namespace supersched
