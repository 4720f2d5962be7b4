#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/types.hpp"

namespace supersched {

/// A kind of functional unit.
struct Unit {
  std::string name{};
  int count = 1;
  /// Makes it a pipeline's group of other units, which take turns in this order. Its count is the
  /// sum of theirs.
  std::vector<Index> members{};
};

/// One unit of a kind or group, held from the issue cycle on.
struct UnitUse {
  Index unit = 0;
  Cycle cycles = 1;

  friend bool operator==(const UnitUse&, const UnitUse&) = default;
};

/// One way to issue an instruction: the units that it then holds, each named once.
using UnitOption = std::vector<UnitUse>;

/// What an instruction needs of an in-order pipeline.
struct PipelineNeeds {
  std::vector<UnitUse> uses{};  ///< Those of groups come last.
  int micro_ops = 1;            ///< The issue slots that it takes.
  bool begins_group = false;    ///< Nothing issues before it in its cycle.
  bool ends_group = false;      ///< It takes the rest of its cycle's slots.
  bool out_of_order = false;    ///< Its results need not be written in program order.

  friend bool operator==(const PipelineNeeds&, const PipelineNeeds&) = default;
};

struct InstructionClass {
  std::string name{};
  Index unit = 0;  ///< Indexes Machine::units.
  /// What readers give an instruction of this class that states no value of its own.
  std::optional<Cycle> latency{};
  std::optional<Cycle> occupancy{};
  PipelineNeeds needs{};  ///< On a pipeline, where `unit` only places it in charts.
  /// If there are any, an instruction takes exactly one, in place of `unit` for its occupancy.
  std::vector<UnitOption> options{};
};

/// A number of registers in one file: a machine's limit, or a schedule's peak.
struct RegisterCount {
  std::string file{};
  int count = 0;

  friend bool operator==(const RegisterCount&, const RegisterCount&) = default;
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
  bool speculate_loads = false;            ///< Loads never trap, so formed regions may hoist them.
  bool in_order = false;                   ///< It is a pipeline: see pipeline.hpp.
  std::vector<RegisterCount> registers{};  ///< A file that is not listed has no limit.

  /// The class of that name, in any letter case. Throws InputError, naming the valid ones.
  [[nodiscard]] const InstructionClass& class_named(std::string_view class_name) const;
};

}  // namespace supersched
