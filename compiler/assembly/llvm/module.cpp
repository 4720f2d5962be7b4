// Reads operands straight from LLVM's tables. MCA's InstrBuilder would do that too, but LLVM 19's
// caches what it learns by opcode, and loses a register wherever the first instance had xzr or x0.
#include <algorithm>

#include <llvm/Support/raw_ostream.h>

#include "compiler/assembly/llvm/cpu_model.hpp"
#include "compiler/assembly/llvm/reader.hpp"

namespace supersched::assembly {
namespace {

bool is_register(const Operand& operand) {
  return operand.kind == Operand::Kind::kDef || operand.kind == Operand::Kind::kUse;
}

class LlvmDecoder final : public Decoder {
 public:
  explicit LlvmDecoder(Cpu cpu)
      : cpu_(std::move(cpu)),
        llvm_(cpu_),
        model_(*llvm_.subtarget),
        integer_(llvm_.registers->getNumRegs()) {
    for (const llvm::MCRegisterClass& kind : llvm_.registers->regclasses()) {
      if (!llvm::StringRef(llvm_.registers->getRegClassName(&kind)).starts_with("GPR")) continue;
      for (const llvm::MCPhysReg reg : kind) integer_[reg] = 1;
    }
  }

  [[nodiscard]] const Cpu& cpu() const override { return cpu_; }
  [[nodiscard]] const Machine& machine() const override { return model_.machine; }

  [[nodiscard]] bool has_feature(std::string_view name) const override {
    return std::ranges::any_of(llvm_.subtarget->getAllProcessorFeatures(), [&](const auto& known) {
      return name == known.Key && llvm_.subtarget->hasFeature(known.Value);
    });
  }

  [[nodiscard]] Register register_count() const override {
    return static_cast<Register>(llvm_.registers->getNumRegUnits());
  }

  [[nodiscard]] Register register_named(std::string_view name) const override {
    unsigned reg = 1;
    while (name != llvm_.registers->getName(reg)) ++reg;
    return parts_of(reg).front();
  }

  [[nodiscard]] Source read(const Text& text) const override {
    return read_source(llvm_, text, [this](const auto& instruction, const auto& features) {
      return describe(instruction, features);
    });
  }

  /// Results are written in order, so only a true dependence through a register takes time.
  [[nodiscard]] Cycle latency(const Operation& from, const Operation& to, Hazard hazard,
                              Register reg) const override {
    Cycle most = 0;
    if (hazard != Hazard::kTrue) return most;
    unsigned def = 0;
    for (const Operand& written : from.encoding.operands) {
      if (written.kind != Operand::Kind::kDef) continue;
      const auto [cycles, source] = write_timing(from, def++);
      if (!llvm::is_contained(parts_of(written.value), reg)) continue;
      unsigned position = 0;
      for (const Operand& each : to.encoding.operands) {
        if (each.kind == Operand::Kind::kUse && llvm::is_contained(parts_of(each.value), reg)) {
          most =
              std::max(most, cycles - llvm_.subtarget->getReadAdvanceCycles(
                                          &class_at(to.encoding.timing_class), position, source));
        }
        position += each.kind == Operand::Kind::kDef ? 0 : 1;
      }
    }
    return most;
  }

 private:
  [[nodiscard]] const llvm::MCSchedClassDesc& class_at(unsigned number) const {
    return *llvm_.subtarget->getSchedModel().getSchedClassDesc(number);
  }

  /// A constant register has none.
  [[nodiscard]] llvm::SmallVector<Register, 4> parts_of(std::int64_t number) const {
    const auto reg = static_cast<unsigned>(number);
    llvm::SmallVector<Register, 4> parts;
    if (reg == 0 || llvm_.registers->isConstant(reg)) return parts;
    for (const auto part : llvm_.registers->regunits(reg)) {
      parts.push_back(static_cast<Register>(part));
    }
    return parts;
  }

  /// The latency of a result, and the number by which LLVM's table of forwarding knows it.
  [[nodiscard]] std::pair<Cycle, unsigned> write_timing(const Operation& it, unsigned def) const {
    const llvm::MCSchedClassDesc& timing = class_at(it.encoding.timing_class);
    if (def >= timing.NumWriteLatencyEntries) return {it.instruction.latency, 0};
    const llvm::MCWriteLatencyEntry& entry = *llvm_.subtarget->getWriteLatencyEntry(&timing, def);
    return {entry.Cycles, entry.WriteResourceID};
  }

  [[nodiscard]] Operation describe(const llvm::MCInst& instruction,
                                   const llvm::MCSubtargetInfo& features) const {
    const llvm::MCInstrDesc& opcode = llvm_.instructions->get(instruction.getOpcode());
    Operation operation{.memory = {.reads = opcode.mayLoad(), .writes = opcode.mayStore()},
                        .is_fixed = opcode.hasUnmodeledSideEffects(),
                        .encoding = {instruction.getOpcode()}};
    std::string text;
    llvm::raw_string_ostream stream(text);
    llvm_.printer->printInst(&instruction, 0, "", features, stream);
    std::ranges::replace(text, '\t', ' ');
    operation.instruction.op = llvm::StringRef(text).trim().str();
    // A prefetch has no effect but on the cache, so it is held to the rules of a load.
    if (operation.mnemonic() == "prfm" || operation.mnemonic() == "prfum") {
      operation.memory = {.reads = true};
      operation.is_fixed = false;
    }
    if (operation.memory.reads) operation.kind = OperationKind::kLoad;
    if (operation.memory.writes) operation.kind = OperationKind::kStore;
    if (instruction.getNumOperands() != opcode.getNumOperands()) return operation;
    add_operands(operation, instruction, opcode);
    add_flow(operation, instruction, opcode);
    add_timing(operation, instruction, opcode);
    if (operation.accesses_memory()) add_address(operation);
    if (operation.accesses_memory()) operation.instruction.type = InstructionType::kMemory;
    if (operation.transfers_control()) operation.instruction.type = InstructionType::kBranch;
    // Floating-point and vector instructions raise flags, or trap where their unit is switched off.
    operation.may_trap =
        operation.may_trap || operation.instruction.type != InstructionType::kInteger;
    return operation;
  }

  void add_operands(Operation& operation, const llvm::MCInst& instruction,
                    const llvm::MCInstrDesc& opcode) const {
    using Kind = Operand::Kind;
    std::vector<Operand>& operands = operation.encoding.operands;
    operation.instruction.type = InstructionType::kInteger;
    for (const llvm::MCOperand& each : instruction) {
      if (!each.isReg()) {
        operands.push_back(each.isImm() ? Operand{Kind::kImmediate, each.getImm()}
                                        : Operand{Kind::kSymbol});
        continue;
      }
      operands.push_back(
          {operands.size() < opcode.getNumDefs() ? Kind::kDef : Kind::kUse, each.getReg()});
      if (integer_[each.getReg()] == 0) operation.instruction.type = InstructionType::kFloat;
    }
    for (const llvm::MCPhysReg reg : opcode.implicit_defs()) operands.push_back({Kind::kDef, reg});
    for (const llvm::MCPhysReg reg : opcode.implicit_uses()) operands.push_back({Kind::kUse, reg});
    // `fmov v0.d[1], x1` keeps the other half, though LLVM's tables do not say so.
    if (llvm_.instructions->getName(instruction.getOpcode()) == "FMOVXDHighr") {
      operands.push_back({Kind::kUse, operands.front().value});
    }
    for (const Operand& operand : operands) {
      if (!is_register(operand)) continue;
      llvm::append_range(operand.kind == Kind::kDef ? operation.defs : operation.uses,
                         parts_of(operand.value));
    }
  }

  /// RISC-V's `ret` and `jr` carry no flag, and its jumps look like calls: the analysis knows them.
  void add_flow(Operation& operation, const llvm::MCInst& instruction,
                const llvm::MCInstrDesc& opcode) const {
    const llvm::MCInstrAnalysis& analysis = *llvm_.analysis;
    if (analysis.isCall(instruction)) {
      operation.kind = OperationKind::kCall;
      if (llvm::none_of(instruction, std::mem_fn(&llvm::MCOperand::isExpr))) {
        operation.flow = Flow::kIndirect;
      }
    } else if (analysis.isReturn(instruction) || analysis.isIndirectBranch(instruction)) {
      operation.flow = Flow::kIndirect;
    } else if (analysis.isBranch(instruction)) {
      operation.flow = analysis.isConditionalBranch(instruction) ? Flow::kConditional : Flow::kJump;
    } else if (analysis.isTerminator(instruction) || opcode.isBarrier()) {
      operation.is_fixed = true;
    }
  }

  void add_timing(Operation& operation, const llvm::MCInst& instruction,
                  const llvm::MCInstrDesc& opcode) const {
    const llvm::MCSubtargetInfo& subtarget = *llvm_.subtarget;
    unsigned number = opcode.getSchedClass();
    while (number != 0 && class_at(number).isVariant()) {
      number = subtarget.resolveVariantSchedClass(number, &instruction, llvm_.instructions.get(),
                                                  subtarget.getSchedModel().getProcessorID());
    }
    if (model_.classes[number] == kNoClass) return;
    const Cycle latency = llvm::MCSchedModel::computeInstrLatency(subtarget, class_at(number));
    if (latency < 0) return;
    const InstructionClass& known = model_.machine.classes[model_.classes[number]];
    operation.encoding.timing_class = number;
    operation.instruction.class_name = known.name;
    operation.instruction.latency = latency;
    // A branch would have to wait for it, which the model does not say.
    operation.may_trap = known.needs.out_of_order;
    Cycle first = latency;
    unsigned def = 0;
    for (const Operand& each : operation.encoding.operands) {
      if (each.kind != Operand::Kind::kDef) continue;
      const Cycle cycles = write_timing(operation, def++).first;
      if (!parts_of(each.value).empty()) first = std::min(first, cycles);
    }
    if (first < latency) operation.instruction.first_write = first;
  }

  /// The tables do not say which operands make the address, or how the offset is scaled. The
  /// printed form does: `[x0, #16]` or `16(a0)`.
  void add_address(Operation& operation) const {
    const auto [before, inside] =
        llvm::StringRef(operation.instruction.op).rsplit(is_arm() ? '[' : '(');
    const auto [base, index] = inside.split(is_arm() ? ']' : ')').first.split(", ");
    for (const Operand& each : operation.encoding.operands) {
      if (each.kind != Operand::Kind::kUse || parts_of(each.value).empty()) continue;
      std::string name;
      llvm::raw_string_ostream stream(name);
      llvm_.printer->printRegName(stream, static_cast<unsigned>(each.value));
      if (name == base) operation.memory.base = parts_of(each.value).front();
    }
    const llvm::StringRef digits = !is_arm()       ? before.rsplit(' ').second
                                   : index.empty() ? "0"
                                                   : index.ltrim('#');
    std::int64_t offset = 0;
    if (operation.memory.base != kNoRegister && !digits.getAsInteger(0, offset)) {
      operation.memory.offset = offset;
    }
  }

  Cpu cpu_;
  LlvmTarget llvm_;
  CpuModel model_;
  std::vector<char> integer_;  // It has an entry for each of LLVM's registers.
};

std::unique_ptr<Decoder> open_llvm_decoder(Cpu cpu, std::span<const std::string> extensions) {
  cpu.features = features_of(cpu, extensions);
  return std::make_unique<LlvmDecoder>(std::move(cpu));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): load_module() looks for this name.
extern "C" const LlvmModule supersched_llvm_module{llvm_cpus, open_llvm_decoder,
                                                   validator::validate};

}  // namespace supersched::assembly
