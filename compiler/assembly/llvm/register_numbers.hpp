// From LLVM's registers, tuples and classes to the numbers of compiler/operation.hpp, and back.
#pragma once

#include <array>
#include <vector>

#include <llvm/ADT/SmallVector.h>
#include <llvm/MC/MCRegisterInfo.h>

#include "compiler/operation.hpp"

namespace supersched::assembly {

class RegisterNumbers {
 public:
  RegisterNumbers(const llvm::MCRegisterInfo& registers, bool is_arm);

  [[nodiscard]] Register count() const { return count_; }
  /// A constant register has none.
  [[nodiscard]] llvm::SmallVector<Register, 4> parts_of(std::int64_t reg) const;
  [[nodiscard]] bool is_integer(unsigned reg) const { return is_integer_[reg] != 0; }

  /// Says where an operand of this class of LLVM's lies, and how it can be renamed. Returns false
  /// if it holds a numbered register and cannot be.
  bool locate(Operand& operand, int register_class) const;
  /// LLVM's register for a located operand after a shift that it allows.
  [[nodiscard]] unsigned renamed(const Operand& operand, int register_class, int shift) const;

 private:
  /// The first of its parts, if they follow one another in a file; else kNoRegister.
  [[nodiscard]] Register first_of(unsigned reg) const;

  const llvm::MCRegisterInfo& registers_;
  Register count_ = kNumberedRegisters;
  std::vector<Register> number_of_unit_;
  std::vector<char> is_integer_;
  /// For each class, its member that starts at each numbered register, or 0.
  std::vector<std::array<llvm::MCPhysReg, kNumberedRegisters>> members_;
};

}  // namespace supersched::assembly
