// From LLVM's machine instructions to operations, one basic block at a time.
#pragma once

#include <vector>

#include "compiler/extract/llvm/function_reader.hpp"

namespace supersched::extract {

struct ReadOperation {
  const llvm::MachineInstr* code;
  Operation operation;  ///< It has no alias tag yet.
};

/// The block's instructions that stand for real ones.
std::vector<ReadOperation> read_operations(const llvm::MachineBasicBlock& block,
                                           const CpuTiming& timing, RegisterNumbering& registers);

}  // namespace supersched::extract
