// Reads operands straight from LLVM's tables. MCA's InstrBuilder would do that too, but LLVM 19's
// caches what it learns by opcode, and loses a register wherever the first instance had xzr or x0.
#include <algorithm>

#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCSymbol.h>
#include <llvm/Support/Casting.h>

#include "compiler/assembly/llvm/cpu_model.hpp"
#include "compiler/assembly/llvm/target.hpp"

namespace supersched::assembly {
namespace {

class LlvmDecoder final : public Decoder {
 public:
  explicit LlvmDecoder(const CpuName& cpu)
      : architecture_(cpu.architecture),
        llvm_(cpu),
        model_(*llvm_.subtarget),
        integer_(llvm_.registers->getNumRegs()) {
    for (const llvm::MCRegisterClass& kind : llvm_.registers->regclasses()) {
      if (!llvm::StringRef(llvm_.registers->getRegClassName(&kind)).starts_with("GPR")) continue;
      for (const llvm::MCPhysReg reg : kind) integer_[reg] = 1;
    }
  }

  [[nodiscard]] Architecture architecture() const override { return architecture_; }
  [[nodiscard]] const Machine& machine() const override { return model_.machine; }
  [[nodiscard]] Register register_count() const override {
    return static_cast<Register>(llvm_.registers->getNumRegUnits());
  }

  [[nodiscard]] Register register_named(std::string_view name) const override {
    unsigned reg = 1;
    while (name != llvm_.registers->getName(reg)) ++reg;
    return parts_of(reg).front();
  }

  [[nodiscard]] std::vector<std::vector<Operation>> decode(
      std::span<const std::string_view> statements) const override {
    std::vector<std::vector<Operation>> decoded(statements.size());
    llvm_.parse(statements, [&](const LlvmTarget::Expansions& expansions) {
      for (std::size_t k = 0; k < decoded.size(); ++k) {
        for (const llvm::MCInst& each : expansions[k]) decoded[k].push_back(describe(each));
      }
    });
    return decoded;
  }

  [[nodiscard]] Index count_foreign(std::span<const std::string_view> statements) const override {
    const bool arm = architecture_ == Architecture::kAArch64;
    const LlvmTarget other({arm ? "sifive-u74" : "generic",
                            arm ? Architecture::kRiscV : Architecture::kAArch64,
                            CpuName::Model::kInOrder});
    Index count = 0;
    other.parse(statements, [&](const LlvmTarget::Expansions& expansions) {
      for (const auto& each : expansions) count += each.empty() ? 0 : 1;
    });
    return count;
  }

  [[nodiscard]] Cycle forwarding(const Operation& reader, const Operation::Read& read,
                                 const Operation::Write& write) const override {
    return llvm_.subtarget->getReadAdvanceCycles(&class_at(reader.llvm_class), read.operand,
                                                 write.source);
  }

 private:
  [[nodiscard]] const llvm::MCSchedClassDesc& class_at(unsigned number) const {
    return *llvm_.subtarget->getSchedModel().getSchedClassDesc(number);
  }

  [[nodiscard]] llvm::SmallVector<Register, 4> parts_of(unsigned reg) const {
    llvm::SmallVector<Register, 4> parts;
    if (reg == 0 || llvm_.registers->isConstant(reg)) return parts;
    for (const auto part : llvm_.registers->regunits(reg)) {
      parts.push_back(static_cast<Register>(part));
    }
    return parts;
  }

  [[nodiscard]] Operation describe(const llvm::MCInst& instruction) const {
    const llvm::MCInstrDesc& opcode = llvm_.instructions->get(instruction.getOpcode());
    Operation operation{.flow = flow_of(instruction, opcode),
                        .loads = opcode.mayLoad(),
                        .stores = opcode.mayStore(),
                        .has_side_effects = opcode.hasUnmodeledSideEffects()};
    if (instruction.getNumOperands() != opcode.getNumOperands()) return operation;
    add_timing(operation, instruction, opcode);
    add_writes(operation, instruction, opcode);
    add_reads(operation, instruction, opcode);
    add_operands(operation, instruction, opcode);
    return operation;
  }

  /// RISC-V's `ret` and `jr` carry no flag, and its jumps look like calls: the analysis knows them.
  [[nodiscard]] Flow flow_of(const llvm::MCInst& instruction,
                             const llvm::MCInstrDesc& opcode) const {
    const llvm::MCInstrAnalysis& analysis = *llvm_.analysis;
    if (analysis.isCall(instruction)) return Flow::kCall;
    if (analysis.isReturn(instruction) || analysis.isIndirectBranch(instruction)) {
      return Flow::kIndirect;
    }
    if (analysis.isConditionalBranch(instruction)) return Flow::kConditional;
    if (analysis.isBranch(instruction)) return Flow::kJump;
    return analysis.isTerminator(instruction) || opcode.isBarrier() ? Flow::kCall : Flow::kNext;
  }

  void add_timing(Operation& operation, const llvm::MCInst& instruction,
                  const llvm::MCInstrDesc& opcode) const {
    const llvm::MCSubtargetInfo& subtarget = *llvm_.subtarget;
    unsigned number = opcode.getSchedClass();
    while (number != 0 && class_at(number).isVariant()) {
      number = subtarget.resolveVariantSchedClass(number, &instruction, llvm_.instructions.get(),
                                                  subtarget.getSchedModel().getProcessorID());
    }
    operation.llvm_class = number;
    if (model_.classes[number] == kNoClass) return;
    operation.latency = llvm::MCSchedModel::computeInstrLatency(subtarget, class_at(number));
    operation.first_write = operation.latency;
    if (operation.latency >= 0) operation.machine_class = model_.classes[number];
  }

  void add_writes(Operation& operation, const llvm::MCInst& instruction,
                  const llvm::MCInstrDesc& opcode) const {
    const llvm::MCSchedClassDesc& timing = class_at(operation.llvm_class);
    unsigned count = 0;
    const auto add = [&](unsigned reg) {
      Operation::Write write{0, operation.latency, 0};
      if (const unsigned k = count++; k < timing.NumWriteLatencyEntries) {
        const llvm::MCWriteLatencyEntry& entry = *llvm_.subtarget->getWriteLatencyEntry(&timing, k);
        write = {0, entry.Cycles, entry.WriteResourceID};
      }
      for (const Register part : parts_of(reg)) {
        write.reg = part;
        operation.writes.push_back(write);
        operation.first_write = std::min(operation.first_write, write.latency);
      }
    };
    for (unsigned k = 0; k < opcode.getNumDefs(); ++k) {
      if (instruction.getOperand(k).isReg()) add(instruction.getOperand(k).getReg());
    }
    for (const llvm::MCPhysReg reg : opcode.implicit_defs()) add(reg);
  }

  void add_reads(Operation& operation, const llvm::MCInst& instruction,
                 const llvm::MCInstrDesc& opcode) const {
    unsigned operand = 0;
    const auto add = [&](unsigned reg) {
      for (const Register part : parts_of(reg)) operation.reads.push_back({part, operand});
      ++operand;
    };
    for (unsigned k = opcode.getNumDefs(); k < opcode.getNumOperands(); ++k) {
      const llvm::MCOperand& each = instruction.getOperand(k);
      add(each.isReg() ? each.getReg() : 0);
    }
    for (const llvm::MCPhysReg reg : opcode.implicit_uses()) add(reg);
  }

  void add_operands(Operation& operation, const llvm::MCInst& instruction,
                    const llvm::MCInstrDesc& opcode) const {
    for (unsigned k = 0; k < opcode.getNumOperands(); ++k) {
      const llvm::MCOperand& each = instruction.getOperand(k);
      if (each.isReg() && integer_[each.getReg()] == 0) operation.integer_only = false;
      if (opcode.operands()[k].OperandType != llvm::MCOI::OPERAND_PCREL) continue;
      const auto* symbol =
          each.isExpr() ? llvm::dyn_cast<llvm::MCSymbolRefExpr>(each.getExpr()) : nullptr;
      if (symbol != nullptr) operation.target = symbol->getSymbol().getName().str();
      const bool branches = operation.flow == Flow::kConditional || operation.flow == Flow::kJump;
      operation.numeric_offset = each.isImm() || (branches && symbol == nullptr);
    }
  }

  Architecture architecture_;
  LlvmTarget llvm_;
  CpuModel model_;
  std::vector<char> integer_;  // For each of LLVM's registers.
};

std::unique_ptr<Decoder> open_llvm_decoder(const CpuName& cpu) {
  return std::make_unique<LlvmDecoder>(cpu);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): it is kModuleSymbol.
extern "C" const LlvmModule supersched_llvm_module{llvm_cpus, open_llvm_decoder};

}  // namespace supersched::assembly
