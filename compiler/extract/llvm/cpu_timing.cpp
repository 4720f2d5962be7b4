#include "compiler/extract/llvm/cpu_timing.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <span>

#include <fmt/format.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

#include "compiler/assembly/llvm/cpu_model.hpp"
#include "compiler/function.hpp"
#include "models/input_error.hpp"
#include "models/limits.hpp"
#include "models/validation.hpp"

namespace supersched::extract {
namespace {

/// Even a copy, which LLVM hopes to remove, takes a cycle once it is an instruction.
Cycle in_range(unsigned latency) {
  return static_cast<Cycle>(std::clamp<unsigned>(latency, 1, limits::kLatency));
}

}  // namespace

CpuTiming::CpuTiming(const llvm::MachineFunction& code, bool own_classes) {
  const llvm::TargetSubtargetInfo& subtarget = code.getSubtarget();
  model_.init(&subtarget);
  name_ = subtarget.getTuneCPU().empty() ? subtarget.getCPU() : subtarget.getTuneCPU();
  if (name_.empty()) name_ = "generic";
  if (!own_classes) return;
  if (!has_model()) {
    throw InputError(
        fmt::format("LLVM has no model of the CPU {} to make a machine of; give --cpu", name_));
  }
  machine_ = pipeline_machine();
  if (!machine_) machine_ = machine_of_bottlenecks();
  machine_->name = name_;
}

std::optional<Machine> CpuTiming::pipeline_machine() {
  if (!model_.hasInstrSchedModel() || model_.getMCSchedModel()->isOutOfOrder()) return std::nullopt;
  assembly::CpuModel cpu(*model_.getSubtargetInfo());
  if (std::ranges::count(cpu.machine.classes, kSlotClass, &InstructionClass::name) == 0) {
    cpu.machine.classes.push_back({.name = std::string(kSlotClass)});
  }
  try {
    validate(cpu.machine);
  } catch (const InputError&) {
    return std::nullopt;  // It is too wide for a pipeline, or its groups overlap.
  }
  pipeline_classes_ = std::move(cpu.classes);
  return std::move(cpu.machine);
}

/// Past the limit on kinds of unit, those that the fewest classes wait for are left out.
Machine CpuTiming::machine_of_bottlenecks() const {
  unsigned timing_classes = model_.getMCSchedModel()->NumSchedClasses;  // Itineraries give 0.
  const llvm::TargetInstrInfo& opcodes = *model_.getInstrInfo();
  for (unsigned opcode = 0; opcode < opcodes.getNumOpcodes(); ++opcode) {
    timing_classes = std::max(timing_classes, opcodes.get(opcode).getSchedClass() + 1);
  }
  std::map<std::string, std::pair<int, int>> found;  // Each unit's classes and count.
  for (unsigned c = 0; c < timing_classes; ++c) {
    if (const auto it = bottleneck_of(c)) found[it->unit] = {found[it->unit].first + 1, it->count};
  }
  while (std::ssize(found) >= limits::kUnitKinds) {
    found.erase(std::ranges::min_element(found, {}, [](const auto& it) { return it.second; }));
  }
  Machine machine{.issue_width = static_cast<int>(model_.getIssueWidth())};
  found[std::string(kSlotClass)].second = machine.issue_width;
  for (const auto& [name, numbers] : found) {
    machine.classes.push_back({name, count_of(machine.units)});
    machine.units.push_back({name, numbers.second});
  }
  return machine;
}

std::optional<CpuTiming::Bottleneck> CpuTiming::bottleneck_of(unsigned timing_class) const {
  Bottleneck worst;
  const auto consider = [&](Cycle cycles, int count, const auto& name) {
    if (count > 0 && cycles * worst.count > worst.cycles * count) worst = {name(), count, cycles};
  };
  if (model_.hasInstrSchedModel()) {
    const llvm::MCSchedClassDesc* known = model_.getMCSchedModel()->getSchedClassDesc(timing_class);
    if (!known->isValid() || known->isVariant()) return std::nullopt;
    for (const auto& use :
         std::span(model_.getWriteProcResBegin(known), known->NumWriteProcResEntries)) {
      const llvm::MCProcResourceDesc& unit = *model_.getProcResource(use.ProcResourceIdx);
      consider(use.ReleaseAtCycle - use.AcquireAtCycle, static_cast<int>(unit.NumUnits),
               [&] { return unit.Name; });
    }
  } else if (const llvm::InstrItineraryData* table = model_.getInstrItineraries()) {
    // An itinerary has no names, only a bit for each unit that a stage may take.
    for (const auto& stage :
         std::span(table->beginStage(timing_class), table->endStage(timing_class))) {
      consider(static_cast<Cycle>(stage.getCycles()), std::popcount(stage.getUnits()),
               [&] { return fmt::format("units{:x}", stage.getUnits()); });
    }
  }
  return worst.cycles > 0 ? std::optional(worst) : std::nullopt;
}

unsigned CpuTiming::timing_class_of(const llvm::MachineInstr& code) const {
  if (!model_.hasInstrSchedModel()) return code.getDesc().getSchedClass();
  return model_.resolveSchedClass(&code) - model_.getMCSchedModel()->getSchedClassDesc(0);
}

void CpuTiming::classify(const llvm::MachineInstr& code, InstructionType type, bool multiplies,
                         Operation& operation) const {
  Instruction& instruction = operation.instruction;
  instruction.latency = in_range(model_.computeInstrLatency(&code));
  const unsigned timing_class = timing_class_of(code);
  const std::optional<Bottleneck> bottleneck = bottleneck_of(timing_class);
  if (!machine_) {
    const bool is_complex = multiplies || operation.kind == OperationKind::kDiv;
    instruction.class_name = type == InstructionType::kInteger && is_complex
                                 ? "complex"
                                 : kInstructionTypeNames[static_cast<std::size_t>(type)];
    if (bottleneck) {
      instruction.occupancy = (bottleneck->cycles + bottleneck->count - 1) / bottleneck->count;
    }
    return;
  }
  instruction.type = type;
  instruction.class_name = kSlotClass;
  if (machine_->in_order) {
    const Index known = pipeline_classes_[timing_class];
    if (known != assembly::kNoClass) instruction.class_name = machine_->classes[known].name;
  } else if (bottleneck && std::ranges::count(machine_->units, bottleneck->unit, &Unit::name) > 0) {
    instruction.class_name = bottleneck->unit;
    instruction.occupancy = bottleneck->cycles;
  }
}

Operation CpuTiming::empty_branch() const {
  return {.instruction = {.class_name = std::string(machine_ ? kSlotClass : kBranchClass)}};
}

Cycle CpuTiming::delay(const llvm::MachineOperand& def, const llvm::MachineOperand& use) const {
  return in_range(model_.computeOperandLatency(def.getParent(), def.getOperandNo(), use.getParent(),
                                               use.getOperandNo()));
}

}  // namespace supersched::extract
