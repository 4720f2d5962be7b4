// LLVM's MC layer, set up for one CPU.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>

#include "compiler/assembly/decoder.hpp"

namespace llvm {
class Target;
}

namespace supersched::assembly {

/// All of AArch64 and RISC-V, but for the names that only tune and have no instruction set.
std::vector<Cpu> llvm_cpus();

/// LLVM's features for extensions as -mcpu spells them. Throws InputError.
std::vector<std::string> features_of(const Cpu& cpu, std::span<const std::string> extensions);

struct LlvmTarget {
  explicit LlvmTarget(const Cpu& cpu);

  const llvm::Target* target;
  llvm::MCTargetOptions options;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis;
  std::unique_ptr<llvm::MCAsmInfo> syntax;
  std::unique_ptr<llvm::MCInstPrinter> printer;
};

}  // namespace supersched::assembly
