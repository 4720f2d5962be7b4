// LLVM's scheduling model of a CPU, as a machine.
#pragma once

#include <vector>

#include <llvm/MC/MCSubtargetInfo.h>

#include "models/machine.hpp"

namespace supersched::assembly {

inline constexpr Index kNoClass = -1;

/// LLVM's classes that need the same of the pipeline share one class, which is named after that.
struct CpuModel {
  explicit CpuModel(const llvm::MCSubtargetInfo& subtarget);

  Machine machine;
  std::vector<Index> classes;  ///< For each of LLVM's; kNoClass if it describes no instruction.
};

}  // namespace supersched::assembly
