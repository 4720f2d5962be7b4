// Runs LLVM's assembler over a whole file, and records each statement that it acts on.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "compiler/assembly/llvm/target.hpp"

namespace supersched::assembly {

/// It is called for each instruction in turn, with the features that are in force there.
using Describe = std::function<Operation(const llvm::MCInst&, const llvm::MCSubtargetInfo&)>;

/// See Decoder::read().
Source read_source(const LlvmTarget& target, const Text& text, const Describe& describe);

}  // namespace supersched::assembly
