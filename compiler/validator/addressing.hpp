// What an opcode's name and operands say of the sums, accesses and tests that a rewrite may spell
// in other ways.
#pragma once

#include <llvm/MC/MCInst.h>

#include "compiler/validator/statement.hpp"

namespace supersched::validator {

/// Both fill in the statement's sum, reach and test. They may give it a plainer opcode, and then
/// set to 0 the immediate that its address stands for. Its reads and writes must be there already.
void interpret_aarch64(Statement& statement, llvm::MCInst& instruction);
void interpret_riscv(Statement& statement, llvm::MCInst& instruction, bool has_doubles);

}  // namespace supersched::validator
