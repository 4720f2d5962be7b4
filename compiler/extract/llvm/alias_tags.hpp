// Sorts a function's accesses into tags that never overlap, by LLVM's memory operands.
#pragma once

#include <span>
#include <vector>

#include <llvm/CodeGen/MachineFunction.h>

#include "compiler/operation.hpp"

namespace supersched::extract {

struct Access {
  const llvm::MachineInstr* code;
  double count;  ///< How often it runs.
};

/// A tag for each access, from 0 on, or kAnyMemory or kConstantMemory. Only facts that hold for any
/// two runs of two accesses are used, so the tags also hold across the trips of a loop.
std::vector<Alias> find_alias_tags(const llvm::MachineFunction& code,
                                   std::span<const Access> accesses);

}  // namespace supersched::extract
