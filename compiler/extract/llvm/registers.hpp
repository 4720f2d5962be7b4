// LLVM's registers overlap, and a function's may not. So each is cut into parts.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>

#include "compiler/function.hpp"

namespace supersched::extract {

/// A target's physical registers. A part is one of LLVM's register units, except that the bytes of
/// an integer register, and an upper half that has no name of its own, are no parts apart.
class RegisterParts {
 public:
  struct Part {
    std::string name;
    std::string file;
    llvm::MCRegister whole;  ///< The widest register that is this part and no more.
    llvm::MCRegister narrowest;
  };

  explicit RegisterParts(const llvm::MachineFunction& code);

  [[nodiscard]] const Part& of_unit(llvm::MCRegUnit unit) const { return parts_[unit]; }

 private:
  std::vector<Part> parts_;
};

/// Gives one function its registers, and its operations their `defs` and `uses`.
class RegisterNumbering {
 public:
  RegisterNumbering(const llvm::MachineFunction& code, const RegisterParts& parts,
                    Function& function);

  /// The parts that a register operand covers. A constant or an undefined register has none.
  llvm::SmallVector<Register, 4> parts_of(const llvm::MachineOperand& operand);
  void add_operands(const llvm::MachineInstr& code, Operation& operation);
  [[nodiscard]] bool is_float(const llvm::MachineOperand& operand) const;

 private:
  /// A virtual register is cut as the first physical one of its class is.
  [[nodiscard]] llvm::MCRegister model_of(llvm::Register reg) const;
  [[nodiscard]] bool keeps_some_bits(const llvm::MachineOperand& def, std::size_t touched) const;
  Register number(llvm::Register reg, llvm::MCRegUnit unit, Index place);
  void add_clobbers(const llvm::MachineOperand& mask, Operation& operation);

  const llvm::MachineRegisterInfo& registers_;
  const llvm::TargetRegisterInfo& target_;
  const RegisterParts& parts_;
  Function& function_;
  llvm::DenseMap<std::pair<unsigned, Index>, Register> numbers_;
  std::map<Register, const RegisterParts::Part*> physical_;  // Those that the function names.
  std::vector<Register> reserved_;  // Those that it writes, which any callee may read.
  std::vector<Register> callee_saved_;
};

}  // namespace supersched::extract
