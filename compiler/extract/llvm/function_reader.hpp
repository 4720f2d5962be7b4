// From one of LLVM's machine functions to one of ours.
#pragma once

#include <llvm/CodeGen/MachineBlockFrequencyInfo.h>

#include "compiler/extract/extractor.hpp"
#include "compiler/extract/llvm/cpu_timing.hpp"
#include "compiler/extract/llvm/registers.hpp"

namespace supersched::extract {

/// What the functions for one CPU with one set of features share.
struct Subtarget {
  Subtarget(const llvm::MachineFunction& code, bool own_classes)
      : timing(code, own_classes), parts(code) {}

  CpuTiming timing;
  RegisterParts parts;
};

Function read_function(const llvm::MachineFunction& code,
                       const llvm::MachineBlockFrequencyInfo& frequencies, const Subtarget& target);

}  // namespace supersched::extract
