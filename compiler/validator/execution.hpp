// Symbolic execution. An instruction is an unknown function of its operands, so two values are
// known to be equal only if the same operations made them from the same inputs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <llvm/ADT/StringMap.h>

#include "compiler/validator/instruction_set.hpp"
#include "compiler/validator/liveness.hpp"
#include "compiler/validator/statement.hpp"
#include "compiler/validator/validator.hpp"

namespace supersched::validator {

/// Below kMostUnits it is what that register held at the start.
using Value = std::uint32_t;

/// What is done that cannot be undone: an access, a prefetch, or setting a status bit.
struct Event {
  Value value;
  const Statement* instruction;
};

/// The state in which control leaves, by a conditional branch or at the end.
struct Exit {
  const Statement* branch;  ///< Null at the end.
  Value decision;           ///< The branch's operation, operands and target.
  std::vector<Value> registers;
  std::vector<Event> events;  ///< Since the last exit, by value. Each holds what it must follow.
};

/// The values of all that one executor runs can be compared.
class Executor {
 public:
  Executor(const InstructionSet& isa, const Promises& promises) : isa_(isa), promises_(promises) {}

  /// Runs instructions that are not fixed. An access also shows the registers of `seen_if_thrown`.
  std::vector<Exit> run(std::span<const Statement* const> code, const Units& seen_if_thrown);

 private:
  /// The operation's own value. Those of its results are the next ones.
  Value apply(const Statement& instruction, const std::vector<Value>& operands);

  const InstructionSet& isa_;
  Promises promises_;
  llvm::StringMap<Value> values_;  // By whole keys: a collision would pass wrong code.
  Value next_ = kMostUnits + 1;    // After the registers, and memory at the start.
};

}  // namespace supersched::validator
