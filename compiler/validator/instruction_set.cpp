#include "compiler/validator/instruction_set.hpp"

#include <stdexcept>

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/raw_ostream.h>

#include "compiler/validator/addressing.hpp"

// LLVM's library has this function, but does not install its header.
namespace llvm::RISCVRVC {  // NOLINT(readability-identifier-naming)
bool uncompress(MCInst& whole, const MCInst& compressed, const MCSubtargetInfo& features);
}

namespace supersched::validator {
namespace {

const llvm::Target& backend_for(const std::string& triple) {
  [[maybe_unused]] static const bool registered = [] {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmParser();
    LLVMInitializeRISCVTargetInfo();
    LLVMInitializeRISCVTargetMC();
    LLVMInitializeRISCVAsmParser();
    return true;
  }();
  std::string error;
  const llvm::Target* backend = llvm::TargetRegistry::lookupTarget(triple, error);
  if (backend == nullptr) throw std::invalid_argument(error);
  return *backend;
}

bool holds_one_of(const std::vector<Unit>& units, const Units& set) {
  return std::ranges::any_of(units, [&](Unit unit) { return set[unit]; });
}

}  // namespace

InstructionSet::InstructionSet(const Target& target)
    : backend(backend_for(target.triple)),
      subtarget(backend.createMCSubtargetInfo(target.triple, target.cpu, target.features)),
      registers(backend.createMCRegInfo(target.triple)),
      opcodes(backend.createMCInstrInfo()),
      syntax(backend.createMCAsmInfo(*registers, target.triple, options)),
      first_argument(subtarget->getTargetTriple().isAArch64() ? 0 : 10),
      pointer_bytes(subtarget->getTargetTriple().isArch64Bit() ? 8 : 4),
      analysis_(backend.createMCInstrAnalysis(opcodes.get())),
      is_aarch64_(subtarget->getTargetTriple().isAArch64()) {
  syntax->setPreserveAsmComments(false);
  const llvm::Regex integer(is_aarch64_ ? "^(x[0-9]+|sp|nzcv|vg)$" : "^x[0-9]+$");
  const llvm::Regex saved(is_aarch64_ ? "^(x(19|2[0-9]|30)|sp|v([89]|1[0-5]))$"
                                      : "^(x[12]|[xf]([89]|1[89]|2[0-7]))$");
  const llvm::Regex no_argument(is_aarch64_ ? "^(x(9|1[0-7])|v(1[6-9]|[23][0-9])|nzcv)$"
                                            : "^(x[56]|f[0-7]|[xf](2[89]|3[01]))$");
  const llvm::Regex no_result(is_aarch64_ ? "^(x[2-8]|v[4-7])$" : "^(x7|[xf]1[2-7])$");
  constexpr int kFileSize = 32;
  for (unsigned unit = 0; unit < registers->getNumRegUnits(); ++unit) {
    const std::string name = name_of(unit);
    int& own = number.at(unit) = -1;
    if (name[0] == 'x' || name[0] == (is_aarch64_ ? 'v' : 'f')) {
      if (llvm::to_integer(name.substr(1), own) && name[0] != 'x') own += kFileSize;
    }
    general[unit] = (own >= 0 && own < kFileSize) || name == "sp";
    unread_by_callee[unit] = no_argument.match(name);
    unread_by_caller[unit] = unread_by_callee[unit] || no_result.match(name);
    if (name == (is_aarch64_ ? "x29" : "x8")) frame_pointer = unit;
    if (name == (is_aarch64_ ? "x30" : "x1")) link_register = unit;
    integer_.set(unit, integer.match(name));  // It throws if there are too many units.
    callee_saved[unit] = saved.match(name);
    vector_[unit] = !is_aarch64_ && name.starts_with('v');
    if (name == (is_aarch64_ ? "sp" : "x2")) stack_pointer = unit;
    if (name == "nzcv") flags_ = unit;
  }
}

std::string InstructionSet::name_of(Unit unit) const {
  const llvm::StringRef root = registers->getName(*llvm::MCRegUnitRootIterator(unit, &*registers));
  if (!is_aarch64_) return root.split('_').first.lower();
  if (root == "WSP") return "sp";
  if (root.starts_with("W")) return "x" + root.substr(1).lower();
  return root.starts_with("B") ? "v" + root.substr(1).lower() : root.lower();
}

Statement InstructionSet::describe(llvm::MCInst instruction, const llvm::MCSubtargetInfo& features,
                                   int line) const {
  if (llvm::MCInst whole;
      !is_aarch64_ && llvm::RISCVRVC::uncompress(whole, instruction, features)) {
    instruction = whole;
  }
  const llvm::MCInstrDesc& table = opcodes->get(instruction.getOpcode());
  Statement statement{.kind = Kind::kInstruction,
                      .line = line,
                      .text = text_of(instruction),
                      .opcode = opcodes->getName(instruction.getOpcode()).str(),
                      .flow = flow_of(instruction),
                      .access = table.mayStore()  ? Access::kStore
                                : table.mayLoad() ? Access::kLoad
                                                  : Access::kNone};
  add_operands(statement, instruction);
  statement.leaves_trace =
      holds_one_of(statement.reads, ~integer_) || holds_one_of(statement.writes, ~integer_);
  statement.fixed = table.hasUnmodeledSideEffects() || (table.mayLoad() && table.mayStore()) ||
                    instruction.getNumOperands() != table.getNumOperands();
  if (is_aarch64_) {
    correct_aarch64(statement);
    interpret_aarch64(statement, instruction);
  } else {
    correct_riscv(statement);
    interpret_riscv(statement, instruction, features.checkFeatures("+d"));
  }
  if (statement.reach.has_offset) statement.text = text_of(instruction);
  if (statement.sum && statement.access == Access::kNone) statement.leaves_trace = false;
  if (statement.flow != Flow::kNext) statement.fixed = statement.flow != Flow::kBranch;
  return statement;
}

/// RISC-V's `ret` and `jr` carry no flag in the tables, but the analysis knows them.
Flow InstructionSet::flow_of(const llvm::MCInst& instruction) const {
  if (analysis_->isCall(instruction)) return Flow::kCall;
  if (analysis_->isReturn(instruction) || analysis_->isIndirectBranch(instruction)) {
    return Flow::kIndirect;
  }
  if (analysis_->isConditionalBranch(instruction)) return Flow::kBranch;
  if (analysis_->isBranch(instruction)) return Flow::kJump;
  return analysis_->isTerminator(instruction) ? Flow::kCall : Flow::kNext;
}

std::string InstructionSet::text_of(const llvm::MCInst& instruction) const {
  std::string result;
  llvm::raw_string_ostream text(result);
  for (const llvm::MCOperand& operand : instruction) {
    if (&operand != instruction.begin()) text << ' ';
    if (operand.isReg()) {
      text << '%';
      if (registers->isConstant(operand.getReg())) text << registers->getName(operand.getReg());
    } else if (operand.isExpr()) {
      operand.getExpr()->print(text, &*syntax);
    } else if (operand.isImm()) {
      text << operand.getImm();
    } else {
      operand.print(text);
    }
  }
  return result;
}

void InstructionSet::add_operands(Statement& statement, const llvm::MCInst& instruction) const {
  const llvm::MCInstrDesc& table = opcodes->get(instruction.getOpcode());
  for (unsigned k = 0; k < instruction.getNumOperands(); ++k) {
    const llvm::MCOperand& operand = instruction.getOperand(k);
    if (operand.isReg()) {
      add_units(k < table.getNumDefs() ? statement.writes : statement.reads, operand.getReg());
    }
    statement.has_symbol |= operand.isExpr();
    statement.by_distance |= operand.isImm() && k < table.getNumOperands() &&
                             table.operands()[k].OperandType == llvm::MCOI::OPERAND_PCREL;
  }
  for (const llvm::MCPhysReg reg : table.implicit_uses()) add_units(statement.reads, reg);
  for (const llvm::MCPhysReg reg : table.implicit_defs()) add_units(statement.writes, reg);
}

/// A tuple's units come in its own order, which for {v31, v0} is not theirs.
void InstructionSet::add_units(std::vector<Unit>& units, unsigned reg) const {
  if (reg == 0 || registers->isConstant(reg)) return;
  const std::ptrdiff_t first = std::ssize(units);
  const auto add = [&](unsigned part) {
    for (const unsigned unit : registers->regunits(part)) {
      if (std::find(units.begin() + first, units.end(), unit) == units.end()) units.push_back(unit);
    }
  };
  for (const llvm::MCPhysReg part : registers->subregs(reg)) add(part);
  add(reg);
}

void InstructionSet::correct_aarch64(Statement& statement) const {
  const std::string_view opcode = statement.opcode;
  // These keep some of the flags, or half of the register, that they write.
  if (starts_with_any(opcode, {"CTERM", "RMIF", "SETF"})) statement.reads.push_back(flags_);
  if (opcode == "FMOVXDHighr") statement.reads.push_back(statement.writes.front());

  if (starts_with_any(opcode, {"PRFM", "PRFUM"})) {
    statement.access = Access::kNone;
    statement.leaves_trace = true;
    statement.fixed = false;
  }
  // The tables take accesses that order others, or that are exclusive, for plain ones.
  statement.fixed |=
      starts_with_any(opcode, {"LDA", "LDX", "LDLAR", "LDIAPP", "STL", "STX", "STILP", "MSR", "MRS",
                               "PAC", "AUT", "XPAC", "MOVPRFX"});
  // The linker rewrites these sequences by their shape.
  statement.fixed |= holds_any(statement.text, {":tlsdesc", ":tlsgd", ":tlsld"});
}

void InstructionSet::correct_riscv(Statement& statement) const {
  statement.fixed |= starts_with_any(statement.opcode, {"LR_", "SC_", "AMO", "FENCE", "CSR"});
  statement.fixed |= holds_any(statement.text, {"%tlsdesc"});
  // A vector operand stands for a group of registers, whose size only the last `vsetvli` tells.
  statement.fixed |=
      holds_one_of(statement.reads, vector_) || holds_one_of(statement.writes, vector_);
  if (statement.opcode == "AUIPC") {
    statement.fixed = true;  // Its value is its address, unless a label goes with it.
    statement.by_distance = !holds_any(statement.text, {"_hi("});
  }
}

}  // namespace supersched::validator
