// Each instruction's effects: LLVM's tables, and what they leave out.
#pragma once

#include <memory>
#include <string>

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

#include "compiler/validator/statement.hpp"
#include "compiler/validator/validator.hpp"

namespace supersched::validator {

class InstructionSet {
 public:
  /// Throws std::invalid_argument unless the triple is AArch64's or RISC-V's.
  explicit InstructionSet(const Target& target);

  /// All that the instruction alone tells.
  [[nodiscard]] Statement describe(llvm::MCInst instruction, const llvm::MCSubtargetInfo& features,
                                   int line) const;
  [[nodiscard]] std::string name_of(Unit unit) const;

  const llvm::Target& backend;
  llvm::MCTargetOptions options;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCInstrInfo> opcodes;
  std::unique_ptr<llvm::MCAsmInfo> syntax;

  Unit stack_pointer = 0;
  Unit frame_pointer = 0;
  Unit link_register = 0;
  Units callee_saved;      ///< What the unwinder hands on to a landing pad.
  Units unread_by_callee;  ///< The standard convention passes nothing in these.
  Units unread_by_caller;  ///< It returns nothing in these, and need not keep them.
  Units general;           ///< These are the integer registers.
  /// Each unit's bit in a mask of FunctionPromises, or -1.
  std::array<int, kMostUnits> number{};
  int first_argument;
  int pointer_bytes;

 private:
  void add_operands(Statement& statement, const llvm::MCInst& instruction) const;
  [[nodiscard]] std::string text_of(const llvm::MCInst& instruction) const;
  void add_units(std::vector<Unit>& units, unsigned reg) const;
  void correct_aarch64(Statement& statement) const;
  void correct_riscv(Statement& statement) const;
  [[nodiscard]] Flow flow_of(const llvm::MCInst& instruction) const;

  std::unique_ptr<llvm::MCInstrAnalysis> analysis_;
  bool is_aarch64_;
  Unit flags_ = 0;
  Units integer_;  // The general registers, the flags, and SVE's vector length.
  Units vector_;   // RISC-V's.
};

}  // namespace supersched::validator
