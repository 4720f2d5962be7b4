// LLVM's MC layer, set up for one CPU.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>

#include "compiler/assembly/decoder.hpp"

namespace llvm {
class Target;
}

namespace supersched::assembly {

/// All of AArch64 and RISC-V, but for the names that only tune and have no instruction set.
std::vector<CpuName> llvm_cpus();

struct LlvmTarget {
  explicit LlvmTarget(const CpuName& cpu);

  using Expansions = std::vector<std::vector<llvm::MCInst>>;
  /// Gives `use` each statement's instructions, none if LLVM rejects it. They last for that call.
  void parse(std::span<const std::string_view> statements,
             const std::function<void(const Expansions&)>& use) const;

  const llvm::Target* target;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis;
};

}  // namespace supersched::assembly
