// What LLVM's model of a CPU says of instructions: their latencies, and their classes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetSchedule.h>

#include "compiler/operation.hpp"
#include "models/machine.hpp"

namespace supersched::extract {

class CpuTiming {
 public:
  /// Throws InputError if the CPU's own classes are wanted, and it can have no machine.
  CpuTiming(const llvm::MachineFunction& code, bool own_classes);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool has_model() const { return model_.hasInstrSchedModelOrItineraries(); }
  /// It is there if the CPU's own classes are wanted.
  [[nodiscard]] const std::optional<Machine>& machine() const { return machine_; }

  /// Sets the latency, class and occupancy of an operation that has its kind.
  void classify(const llvm::MachineInstr& code, InstructionType type, bool multiplies,
                Operation& operation) const;
  /// A branch that is no instruction of LLVM's.
  [[nodiscard]] Operation empty_branch() const;
  /// The cycles from the instruction that writes a register to one that reads it, with bypasses.
  [[nodiscard]] Cycle delay(const llvm::MachineOperand& def, const llvm::MachineOperand& use) const;

 private:
  /// The units that a class of LLVM's keeps busy for longest, given their number.
  struct Bottleneck {
    std::string unit;
    int count = 1;
    Cycle cycles = 0;
  };

  [[nodiscard]] std::optional<Bottleneck> bottleneck_of(unsigned timing_class) const;
  [[nodiscard]] unsigned timing_class_of(const llvm::MachineInstr& code) const;
  [[nodiscard]] std::optional<Machine> pipeline_machine();
  [[nodiscard]] Machine machine_of_bottlenecks() const;

  llvm::TargetSchedModel model_;
  std::string name_;
  std::optional<Machine> machine_;
  std::vector<Index> pipeline_classes_;  // For each of LLVM's.
};

}  // namespace supersched::extract
