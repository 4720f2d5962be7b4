// Reads operands straight from LLVM's tables. MCA's InstrBuilder would do that too, but LLVM 19's
// caches what it learns by opcode, and loses a register wherever the first instance had xzr or x0.
#include <algorithm>

#include <llvm/MC/MCInstBuilder.h>
#include <llvm/Support/raw_ostream.h>

#include "compiler/assembly/llvm/cpu_model.hpp"
#include "compiler/assembly/llvm/reader.hpp"
#include "compiler/assembly/llvm/register_numbers.hpp"
#include "compiler/assembly/spelling.hpp"

// LLVM's library has this function, but does not install its header.
namespace llvm::RISCVRVC {  // NOLINT(readability-identifier-naming)
bool uncompress(MCInst& whole, const MCInst& compressed, const MCSubtargetInfo& features);
}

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
        numbers_(*llvm_.registers, cpu_.architecture == Architecture::kAArch64) {
    machine = model_.machine;
    for (unsigned reg = 1; reg < llvm_.registers->getNumRegs(); ++reg) {
      if (llvm::StringRef(llvm_.registers->getName(reg)) == "NZCV")
        flags = numbers_.parts_of(reg)[0];
    }
  }

  [[nodiscard]] const Cpu& cpu() const override { return cpu_; }

  [[nodiscard]] bool has_feature(std::string_view name) const override {
    return std::ranges::any_of(llvm_.subtarget->getAllProcessorFeatures(), [&](const auto& known) {
      return name == known.Key && llvm_.subtarget->hasFeature(known.Value);
    });
  }

  [[nodiscard]] Register register_count() const override { return numbers_.count(); }

  [[nodiscard]] Source read(const Text& text) const override {
    return read_source(llvm_, text, [this](const auto& instruction, const auto& features) {
      llvm::MCInst whole;
      const bool compressed = !is_arm() && llvm::RISCVRVC::uncompress(whole, instruction, features);
      return describe(compressed ? whole : instruction, features);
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
      if (!llvm::is_contained(numbers_.parts_of(written.value), reg)) continue;
      unsigned position = 0;
      for (const Operand& each : to.encoding.operands) {
        if (each.kind == Operand::Kind::kUse &&
            llvm::is_contained(numbers_.parts_of(each.value), reg)) {
          most =
              std::max(most, cycles - llvm_.subtarget->getReadAdvanceCycles(
                                          &class_at(to.encoding.timing_class), position, source));
        }
        position += each.kind == Operand::Kind::kDef ? 0 : 1;
      }
    }
    return most;
  }

  [[nodiscard]] Operation respelled(const Operation& operation, const OperandShifts& shifts,
                                    std::int64_t offset_change) const override {
    llvm::MCInstBuilder built(operation.encoding.opcode);
    const auto slots = llvm_.instructions->get(operation.encoding.opcode).operands();
    for (std::size_t k = 0; k < slots.size(); ++k) {
      const Operand& each = operation.encoding.operands[k];
      if (each.first != kNoRegister) {
        built.addReg(numbers_.renamed(each, slots[k].RegClass, shifts.at(k)));
      } else {
        is_register(each) ? built.addReg(each.value) : built.addImm(each.value);
      }
    }
    Operation result = describe(built, *llvm_.subtarget);
    std::string text = std::move(result.instruction.op);
    result.instruction = operation.instruction;  // It may have the user's corrections.
    result.instruction.op = std::move(text);
    result.statement = operation.statement;
    if (offset_change != 0) {
      const std::int64_t offset = result.memory.address.value().constant += offset_change;
      result.instruction.op = with_offset(result, offset, cpu_.architecture);
    }
    return result;
  }

  [[nodiscard]] Operation copy(Register from, Register to) const override {
    const std::array<std::string_view, 2> forms =
        is_arm()           ? std::array<std::string_view, 2>{"mov x1, x2", "mov v1.16b, v2.16b"}
        : has_feature("d") ? std::array<std::string_view, 2>{"mv x1, x2", "fmv.d f1, f2"}
                           : std::array<std::string_view, 2>{"mv x1, x2", "fmv.s f1, f2"};
    std::optional<Operation>& known = copies_.at(from / kFileSize);
    if (!known) {
      const std::string text = std::string(forms.at(from / kFileSize)) + '\n';
      known = read({text}).statements.at(0).operations.at(0);
      known->statement = kAbsent;
    }
    OperandShifts shifts{};
    for (std::size_t k = 0; const Operand& each : known->encoding.operands) {
      shifts.at(k++) = (each.kind == Operand::Kind::kDef ? to : from) - each.first;
    }
    return respelled(*known, shifts, 0);
  }

 private:
  [[nodiscard]] const llvm::MCSchedClassDesc& class_at(unsigned number) const {
    return *llvm_.subtarget->getSchedModel().getSchedClassDesc(number);
  }

  /// The latency of a result, and the number by which LLVM's table of forwarding knows it.
  [[nodiscard]] std::pair<Cycle, unsigned> write_timing(const Operation& it, unsigned def) const {
    const llvm::MCSchedClassDesc& timing = class_at(it.encoding.timing_class);
    if (def >= timing.NumWriteLatencyEntries) return {it.instruction.latency, 0};
    const llvm::MCWriteLatencyEntry& entry = *llvm_.subtarget->getWriteLatencyEntry(&timing, def);
    // A user's correction is of the last results, and a written-back address still comes early.
    const Cycle last = llvm::MCSchedModel::computeInstrLatency(*llvm_.subtarget, timing);
    const Cycle corrected = it.instruction.latency;
    return {entry.Cycles < last ? std::min<Cycle>(entry.Cycles, corrected) : corrected,
            entry.WriteResourceID};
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
    // A linker may count on the registers of what names a symbol.
    operation.is_rigid |= operation.encoding.has_symbol() && operation.flow != Flow::kConditional;
    add_timing(operation, instruction, opcode);
    read_spelling(operation, cpu_.architecture);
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
      if (!numbers_.is_integer(each.getReg())) operation.instruction.type = InstructionType::kFloat;
    }
    for (const llvm::MCPhysReg reg : opcode.implicit_defs()) operands.push_back({Kind::kDef, reg});
    for (const llvm::MCPhysReg reg : opcode.implicit_uses()) operands.push_back({Kind::kUse, reg});
    // `fmov v0.d[1], x1` keeps the other half, though LLVM's tables do not say so.
    if (llvm_.instructions->getName(instruction.getOpcode()) == "FMOVXDHighr") {
      operands.push_back({Kind::kUse, operands.front().value});
    }
    operation.is_rigid = !locate_operands(operands, opcode);
    for (const Operand& operand : operands) {
      if (!is_register(operand)) continue;
      llvm::append_range(operand.kind == Kind::kDef ? operation.defs : operation.uses,
                         numbers_.parts_of(operand.value));
    }
  }

  /// Returns false unless all the numbered registers can be renamed.
  bool locate_operands(std::vector<Operand>& operands, const llvm::MCInstrDesc& opcode) const {
    const auto slots = opcode.operands();
    bool all = slots.size() <= kMostOperands;
    for (unsigned k = 0; k < operands.size(); ++k) {
      if (!is_register(operands[k])) continue;
      all &= numbers_.locate(operands[k], k < slots.size() ? slots[k].RegClass : -1);
      const int def = opcode.getOperandConstraint(k, llvm::MCOI::TIED_TO);
      if (def >= 0) operands[def].is_tied = true;
    }
    // Such a result must differ from the sources. A written-back address does, as it is one of
    // them.
    for (unsigned k = 0; k < opcode.getNumDefs(); ++k) {
      all &= operands[k].is_tied || opcode.getOperandConstraint(k, llvm::MCOI::EARLY_CLOBBER) < 0;
    }
    return all;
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
      if (!numbers_.parts_of(each.value).empty()) first = std::min(first, cycles);
    }
    if (first < latency) operation.instruction.first_write = first;
  }

  Cpu cpu_;
  LlvmTarget llvm_;
  CpuModel model_;
  RegisterNumbers numbers_;
  mutable std::array<std::optional<Operation>, 2> copies_;  // Each file's is read on first use.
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
