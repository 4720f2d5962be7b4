#include "compiler/extract/llvm/registers.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <llvm/ADT/SmallSet.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>

namespace supersched::extract {
namespace {

constexpr std::string_view kFloatFile = "float";
constexpr std::string_view kVectorFile = "vector";
constexpr std::string_view kPredicateFile = "predicate";
constexpr std::string_view kReservedFile = "reserved";

const llvm::TargetRegisterClass& pointer_registers(const llvm::MachineFunction& code) {
  const llvm::TargetLowering& lowering = *code.getSubtarget().getTargetLowering();
  return *lowering.getRegClassFor(lowering.getPointerTy(code.getDataLayout()));
}

/// The file of each register unit, by the types that can be kept in it. It is empty for the likes
/// of flags. Where vectors and floats share registers, their file is that of floats.
std::vector<std::string_view> files_of_units(const llvm::MachineFunction& code) {
  const llvm::TargetRegisterInfo& target = *code.getSubtarget().getRegisterInfo();
  std::vector<std::string_view> files(target.getNumRegUnits());
  const auto claim = [&](const llvm::TargetRegisterClass& registers, std::string_view file) {
    for (const llvm::MCPhysReg reg : registers) {
      for (const llvm::MCRegUnit unit : target.regunits(reg)) {
        if (files[unit].empty()) files[unit] = file;
      }
    }
  };
  const auto claim_where = [&](std::string_view file, auto holds) {
    for (const llvm::TargetRegisterClass* registers : target.regclasses()) {
      const llvm::MVT type = *target.legalclasstypes_begin(*registers);
      if (registers->isAllocatable() && type.isValid() && holds(type)) claim(*registers, file);
    }
  };
  const llvm::TargetRegisterClass& pointers = pointer_registers(code);
  claim(pointers, kIntegerFile);
  claim_where(kFloatFile, [](llvm::MVT it) { return it.isFloatingPoint() && !it.isVector(); });
  for (const llvm::TargetRegisterClass* registers : target.regclasses()) {
    if (registers->hasSubClass(&pointers)) claim(*registers, kIntegerFile);  // Thumb's high ones.
  }
  claim_where(kVectorFile,
              [](llvm::MVT it) { return it.isVector() && it.getScalarType() != llvm::MVT::i1; });
  claim_where(kPredicateFile, [](llvm::MVT it) { return it.getScalarType() == llvm::MVT::i1; });
  return files;
}

llvm::MCRegister root_of(const llvm::TargetRegisterInfo& target, llvm::MCRegUnit unit) {
  return *llvm::MCRegUnitRootIterator(unit, &target);
}

/// Its smallest registers, without those that LLVM makes up to stand for an upper half.
llvm::SmallVector<llvm::MCRegister, 4> usable_roots(const llvm::TargetRegisterInfo& target,
                                                    llvm::MCRegister reg) {
  llvm::SmallVector<llvm::MCRegister, 4> roots;
  for (const llvm::MCRegUnit unit : target.regunits(reg)) {
    if (target.isInAllocatableClass(root_of(target, unit))) roots.push_back(root_of(target, unit));
  }
  return roots;
}

std::ptrdiff_t unit_count(const llvm::TargetRegisterInfo& target, llvm::MCRegister reg) {
  return std::distance(target.regunits(reg).begin(), target.regunits(reg).end());
}

void add_once(std::vector<Register>& registers, Register reg) {
  if (!llvm::is_contained(registers, reg)) registers.push_back(reg);
}

}  // namespace

RegisterParts::RegisterParts(const llvm::MachineFunction& code) {
  const llvm::TargetRegisterInfo& target = *code.getSubtarget().getRegisterInfo();
  const llvm::TargetRegisterClass& pointers = pointer_registers(code);
  const std::vector<std::string_view> files = files_of_units(code);
  for (llvm::MCRegUnit unit = 0; unit < files.size(); ++unit) {
    llvm::MCRegister whole = root_of(target, unit);
    for (const llvm::MCPhysReg wider : target.superregs(whole)) {
      const bool is_one_part = pointers.contains(wider) || unit_count(target, wider) == 1 ||
                               usable_roots(target, wider).size() == 1;
      if (is_one_part && target.isSuperRegister(whole, wider)) whole = wider;
    }
    const auto roots = usable_roots(target, whole);
    const llvm::MCRegister narrowest = roots.empty() ? root_of(target, unit) : roots.front();
    const std::string_view file = files[*target.regunits(narrowest).begin()];
    std::string name = llvm::StringRef(target.getName(whole)).lower();
    parts_.push_back({name, file.empty() ? name : std::string(file), whole, narrowest});
  }
}

RegisterNumbering::RegisterNumbering(const llvm::MachineFunction& code, const RegisterParts& parts,
                                     Function& function)
    : registers_(code.getRegInfo()),
      target_(*code.getSubtarget().getRegisterInfo()),
      parts_(parts),
      function_(function) {
  // A call lists only the clobbers that the function names, so those must be known first.
  for (const llvm::MachineBasicBlock& block : code) {
    for (const llvm::MachineInstr& instruction : block) {
      for (const llvm::MachineOperand& operand : instruction.operands()) {
        if (!operand.isReg() || !operand.getReg().isPhysical()) continue;
        const bool is_global = operand.isDef() && registers_.isReserved(operand.getReg());
        for (const Register reg : parts_of(operand)) {
          if (is_global && !instruction.isCall()) add_once(reserved_, reg);
        }
      }
    }
  }
  // Before allocation, nothing is saved yet.
  if (!code.getFrameInfo().isCalleeSavedInfoValid()) return;
  for (const llvm::MCPhysReg* saved = registers_.getCalleeSavedRegs(); *saved != 0; ++saved) {
    for (const auto& [reg, part] : physical_) {
      if (target_.regsOverlap(*saved, part->whole)) add_once(callee_saved_, reg);
    }
  }
}

llvm::MCRegister RegisterNumbering::model_of(llvm::Register reg) const {
  if (reg.isPhysical()) return reg.asMCReg();
  const llvm::TargetRegisterClass& kind = *registers_.getRegClass(reg);
  const auto* usable = llvm::find_if(kind, [&](auto it) { return !registers_.isReserved(it); });
  return usable == kind.end() ? kind.getRegister(0) : llvm::MCRegister(*usable);
}

Register RegisterNumbering::number(llvm::Register reg, llvm::MCRegUnit unit, Index place) {
  const RegisterParts::Part& part = parts_.of_unit(unit);
  const auto key = reg.isVirtual() ? std::pair(reg.id(), place) : std::pair(part.whole.id(), 0);
  const auto [entry, is_new] = numbers_.try_emplace(key, count_of(function_.registers));
  if (!is_new) return entry->second;
  if (reg.isVirtual()) {
    const unsigned index = reg.virtRegIndex();
    function_.registers.push_back(place == 0 ? fmt::format("%{}", index)
                                             : fmt::format("%{}.{}", index, place));
  } else {
    function_.registers.push_back(part.name);
    physical_.emplace(entry->second, &part);
  }
  const bool is_reserved = reg.isPhysical() && registers_.isReserved(part.whole);
  function_.files.emplace_back(is_reserved ? kReservedFile : part.file);
  return entry->second;
}

llvm::SmallVector<Register, 4> RegisterNumbering::parts_of(const llvm::MachineOperand& operand) {
  const llvm::Register reg = operand.getReg();
  llvm::SmallVector<Register, 4> found;
  if (!reg.isValid() || (operand.isUse() && !operand.readsReg())) return found;
  if (reg.isPhysical() && target_.isConstantPhysReg(reg)) return found;
  // A write that leaves the rest undefined ends the lives of all the parts.
  const llvm::LaneBitmask lanes = operand.getSubReg() == 0 || operand.isUndef()
                                      ? llvm::LaneBitmask::getAll()
                                      : target_.getSubRegIndexLaneMask(operand.getSubReg());
  llvm::SmallVector<llvm::MCRegister, 4> places;
  for (llvm::MCRegUnitMaskIterator it(model_of(reg), &target_); it.isValid(); ++it) {
    const auto [unit, unit_lanes] = *it;
    const llvm::MCRegister whole = parts_.of_unit(unit).whole;
    if (!llvm::is_contained(places, whole)) places.push_back(whole);
    if (unit_lanes.any() && (unit_lanes & lanes).none()) continue;
    const Register part =
        number(reg, unit, static_cast<Index>(llvm::find(places, whole) - places.begin()));
    if (!llvm::is_contained(found, part)) found.push_back(part);
  }
  return found;
}

/// Whether the write is narrower than the parts that it touches, as one to x86's `al` is.
bool RegisterNumbering::keeps_some_bits(const llvm::MachineOperand& def,
                                        std::size_t touched) const {
  const llvm::Register reg = def.getReg();
  const llvm::MCRegister model = model_of(reg);
  if (reg.isPhysical()) {
    const RegisterParts::Part& part = parts_.of_unit(*target_.regunits(model).begin());
    return part.file == kIntegerFile &&
           unit_count(target_, model) < unit_count(target_, part.whole);
  }
  if (!def.readsReg()) return false;
  llvm::SmallSet<unsigned, 4> all;
  for (const llvm::MCRegUnit unit : target_.regunits(model)) all.insert(parts_.of_unit(unit).whole);
  return target_.getSubRegIdxSize(def.getSubReg()) * all.size() <
         target_.getRegSizeInBits(*registers_.getRegClass(reg)).getKnownMinValue() * touched;
}

/// A part that is saved only in some of its bits, as AArch64's v8 is, is both read and written.
void RegisterNumbering::add_clobbers(const llvm::MachineOperand& mask, Operation& operation) {
  for (const auto& [reg, part] : physical_) {
    const bool loses_all = mask.clobbersPhysReg(part->narrowest);
    if (!loses_all && !mask.clobbersPhysReg(part->whole)) continue;
    // A mask says nothing of the stack pointer and its like, which a callee leaves as they were.
    if (function_.files[reg] == kReservedFile && !llvm::is_contained(reserved_, reg)) continue;
    add_once(operation.defs, reg);
    if (!loses_all) add_once(operation.uses, reg);
  }
}

void RegisterNumbering::add_operands(const llvm::MachineInstr& code, Operation& operation) {
  for (const llvm::MachineOperand& operand : code.operands()) {
    if (operand.isRegMask()) add_clobbers(operand, operation);
    if (!operand.isReg()) continue;
    const auto parts = parts_of(operand);
    if (parts.empty()) continue;
    const bool reads = operand.isUse() || keeps_some_bits(operand, parts.size());
    for (const Register reg : parts) {
      if (reads) add_once(operation.uses, reg);
      if (operand.isDef()) add_once(operation.defs, reg);
    }
  }
  if (!code.isCall() && !code.isReturn()) return;
  for (const Register reg : reserved_) add_once(operation.uses, reg);
  if (!code.isReturn()) return;
  for (const Register reg : callee_saved_) {
    if (code.isCall() || !llvm::is_contained(operation.defs, reg)) add_once(operation.uses, reg);
  }
}

bool RegisterNumbering::is_float(const llvm::MachineOperand& operand) const {
  if (!operand.isReg() || !operand.getReg().isValid()) return false;
  const std::string& file =
      parts_.of_unit(*target_.regunits(model_of(operand.getReg())).begin()).file;
  return file == kFloatFile || file == kVectorFile;
}

}  // namespace supersched::extract
