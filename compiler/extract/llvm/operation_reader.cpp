#include "compiler/extract/llvm/operation_reader.hpp"

#include <algorithm>

#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace supersched::extract {
namespace {

/// A register with very many readers and writers would otherwise take quadratic time.
constexpr int kMostReadersTimed = 64;

const llvm::TargetInstrInfo& opcodes_of(const llvm::MachineInstr& code) {
  return *code.getMF()->getSubtarget().getInstrInfo();
}

/// A fence for the compiler alone is no real instruction either, but it must keep its place.
bool is_left_out(const llvm::MachineInstr& code) {
  if (code.getOpcode() == llvm::TargetOpcode::MEMBARRIER) return false;
  return code.isMetaInstruction() || opcodes_of(code).isFrameInstr(code);
}

/// LLVM has no flags for these, but every target spells them much alike.
bool name_divides(llvm::StringRef name) {
  return name.contains("div") || name.contains("sqrt") || name.starts_with("rem") ||
         name.contains("vrem") || name.starts_with("mod") || name.starts_with("vmod");
}

bool name_multiplies(llvm::StringRef name) {
  if (name.contains("fmax")) return false;
  const auto is_in_name = [&](const char* part) { return name.contains(part); };
  return std::ranges::any_of(std::array{"mul", "madd", "msub", "mla", "mls", "fma", "vfms", "maal"},
                             is_in_name);
}

/// Whether it orders other accesses than atomic ones too.
bool is_synchronizing(const llvm::MachineInstr& code) {
  return llvm::any_of(code.memoperands(), [](const llvm::MachineMemOperand* operand) {
    return llvm::isStrongerThanMonotonic(operand->getMergedOrdering());
  });
}

bool is_barrier(const llvm::MachineInstr& code) {
  if (code.isCall() || code.isTerminator()) return false;
  const llvm::MachineFunction& function = *code.getMF();
  // What lies below the stack pointer may be overwritten at any time.
  const llvm::Register stack =
      function.getSubtarget().getTargetLowering()->getStackPointerRegisterToSaveRestore();
  return code.hasUnmodeledSideEffects() || is_synchronizing(code) ||
         (stack.isValid() &&
          code.modifiesRegister(stack, function.getSubtarget().getRegisterInfo())) ||
         (code.mayRaiseFPException() &&
          function.getFunction().hasFnAttribute(llvm::Attribute::StrictFP));
}

OperationKind kind_of(const llvm::MachineInstr& code, llvm::StringRef name, bool is_float) {
  if (code.isCall()) return OperationKind::kCall;
  // LLVM says of many a barrier that it loads and stores, though it touches no memory.
  const bool only_orders = code.hasUnmodeledSideEffects() && code.mayLoad() && code.mayStore() &&
                           code.memoperands_empty() && !code.isTerminator();
  if (only_orders) return OperationKind::kPlain;
  if (code.mayStore()) return OperationKind::kStore;
  if (code.mayLoad()) return OperationKind::kLoad;
  if (name_divides(name)) return is_float ? OperationKind::kFdiv : OperationKind::kDiv;
  return is_float && name_multiplies(name) ? OperationKind::kFmul : OperationKind::kPlain;
}

Operation read_operation(const llvm::MachineInstr& code, const CpuTiming& timing,
                         RegisterNumbering& registers) {
  Operation operation{.instruction = {.op = opcodes_of(code).getName(code.getOpcode()).lower()},
                      .flow = code.isTerminator() ? Flow::kConditional : Flow::kNext,
                      .is_fixed = is_barrier(code)};
  const std::string& name = operation.instruction.op;
  const bool is_float = llvm::any_of(code.explicit_operands(),
                                     [&](const auto& it) { return registers.is_float(it); });
  operation.kind = kind_of(code, name, is_float);
  operation.memory = {.reads = operation.kind == OperationKind::kLoad,
                      .writes = operation.kind == OperationKind::kStore};
  // An access that LLVM knows nothing of may be volatile. x86 can divide by what it loads.
  operation.memory.is_volatile = operation.accesses_memory() &&
                                 (code.hasOrderedMemoryRef() || (name_divides(name) && !is_float));
  registers.add_operands(code, operation);
  const InstructionType type = code.isCall() || code.isTerminator() ? InstructionType::kBranch
                               : operation.accesses_memory()        ? InstructionType::kMemory
                               : is_float                           ? InstructionType::kFloat
                                                                    : InstructionType::kInteger;
  timing.classify(code, type, name_multiplies(name), operation);
  return operation;
}

/// The longest that any of the instruction's readers must wait, if they can be found: those of a
/// virtual register anywhere, and those of a physical one later in the block.
std::optional<Cycle> longest_wait(const llvm::MachineInstr& code, const CpuTiming& timing) {
  const llvm::MachineRegisterInfo& registers = code.getMF()->getRegInfo();
  const llvm::TargetRegisterInfo& target = *registers.getTargetRegisterInfo();
  std::optional<Cycle> longest;
  for (const llvm::MachineOperand& def : code.all_defs()) {
    if (def.isDead() || !def.getReg().isValid()) continue;
    int readers = 0;
    const auto note = [&](const llvm::MachineOperand& use) {
      longest = std::max(longest.value_or(0), timing.delay(def, use));
      ++readers;
    };
    if (def.getReg().isVirtual()) {
      for (const llvm::MachineOperand& use : registers.use_nodbg_operands(def.getReg())) {
        if (readers == kMostReadersTimed) return std::nullopt;
        note(use);
      }
      continue;
    }
    const llvm::MachineInstr* later = code.getNextNode();
    for (int k = 0; later != nullptr && k < kMostReadersTimed; ++k, later = later->getNextNode()) {
      for (const llvm::MachineOperand& use : later->all_uses()) {
        if (use.getReg().isPhysical() && target.regsOverlap(use.getReg(), def.getReg())) note(use);
      }
      if (later->modifiesRegister(def.getReg(), &target)) break;
    }
    if (readers == 0) return std::nullopt;
  }
  return longest;
}

}  // namespace

std::vector<ReadOperation> read_operations(const llvm::MachineBasicBlock& block,
                                           const CpuTiming& timing, RegisterNumbering& registers) {
  std::vector<ReadOperation> read;
  // A register that is only declared to hold garbage must still have a writer, or it would seem
  // live from the function's entry. A neighbour of the declaration serves.
  std::vector<Register> undefined;
  const auto declare_undefined = [&](Operation& writer) {
    for (const Register reg : std::exchange(undefined, {})) {
      if (!llvm::is_contained(writer.defs, reg)) writer.defs.push_back(reg);
    }
  };
  for (const llvm::MachineInstr& code : block) {
    if (code.isImplicitDef()) llvm::append_range(undefined, registers.parts_of(code.getOperand(0)));
    if (!is_left_out(code)) {
      Operation operation = read_operation(code, timing, registers);
      const std::optional<Cycle> wait = longest_wait(code, timing);
      if (wait && *wait < operation.instruction.latency) operation.forwarded = wait;
      read.push_back({&code, std::move(operation)});
    }
    if (!read.empty()) declare_undefined(read.back().operation);
  }
  return read;
}

}  // namespace supersched::extract
