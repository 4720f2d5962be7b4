#include "compiler/assembly/llvm/register_numbers.hpp"

#include <llvm/ADT/StringRef.h>

namespace supersched::assembly {

RegisterNumbers::RegisterNumbers(const llvm::MCRegisterInfo& registers, bool is_arm)
    : registers_(registers),
      number_of_unit_(registers.getNumRegUnits(), kNoRegister),
      is_integer_(registers.getNumRegs()),
      members_(registers.getNumRegClasses()) {
  for (const llvm::MCRegisterClass& kind : registers.regclasses()) {
    const llvm::StringRef name = registers.getRegClassName(&kind);
    const bool is_floats = name == (is_arm ? "FPR128" : "FPR64");
    for (const llvm::MCPhysReg reg : kind) {
      if (name.starts_with("GPR")) is_integer_[reg] = 1;
      if (!is_floats && name != (is_arm ? "GPR64sp" : "GPR")) continue;
      const Register number = registers.getEncodingValue(reg) + (is_floats ? kFileSize : 0);
      number_of_unit_[*registers.regunits(reg).begin()] = number;
    }
  }
  for (Register& number : number_of_unit_) {
    if (number == kNoRegister) number = count_++;
  }
  for (const llvm::MCRegisterClass& kind : registers.regclasses()) {
    for (const llvm::MCPhysReg reg : kind) {
      const Register first = first_of(reg);
      if (first != kNoRegister) members_[kind.getID()].at(first) = reg;
    }
  }
}

llvm::SmallVector<Register, 4> RegisterNumbers::parts_of(std::int64_t reg) const {
  llvm::SmallVector<Register, 4> parts;
  if (reg == 0 || registers_.isConstant(reg)) return parts;
  for (const unsigned unit : registers_.regunits(reg)) parts.push_back(number_of_unit_[unit]);
  return parts;
}

Register RegisterNumbers::first_of(unsigned reg) const {
  const auto parts = parts_of(reg);
  for (const Register first : parts) {
    bool is_run = first < kNumberedRegisters;
    for (int k = 1; k < count_of(parts); ++k) {
      is_run = is_run && llvm::is_contained(parts, shifted(first, k));
    }
    if (is_run) return first;
  }
  return kNoRegister;
}

bool RegisterNumbers::locate(Operand& operand, int register_class) const {
  const auto parts = parts_of(operand.value);
  if (llvm::none_of(parts, mask_of)) return true;
  const Register first = first_of(operand.value);
  if (register_class < 0 || first == kNoRegister ||
      members_[register_class].at(first) != operand.value) {
    return false;
  }
  operand.first = first;
  operand.count = count_of(parts);
  for (int shift = 1; shift < kFileSize; ++shift) {
    if (renamed(operand, register_class, shift) != 0) operand.shifts |= 1U << shift;
  }
  return true;
}

unsigned RegisterNumbers::renamed(const Operand& operand, int register_class, int shift) const {
  return members_[register_class].at(shifted(operand.first, shift));
}

}  // namespace supersched::assembly
