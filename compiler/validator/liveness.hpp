// Which registers may be read before they are next written. Without a promise, a call, a return and
// anything that is not understood read them all.
#pragma once

#include <vector>

#include "compiler/validator/instruction_set.hpp"
#include "compiler/validator/program.hpp"

namespace supersched::validator {

/// GCC's `-fnon-call-exceptions` lets an access throw, and leaves no sign of that in the text.
bool may_throw(const Statement& instruction, const InstructionSet& isa);

class Liveness {
 public:
  Liveness(const Program& program, const InstructionSet& isa);

  /// All registers are live at kNowhere.
  [[nodiscard]] Units before(int place) const;
  [[nodiscard]] Units if_taken(const Statement& branch) const;
  /// What the landing pad reads if the instruction throws.
  [[nodiscard]] Units if_thrown(const Statement& instruction) const;

 private:
  [[nodiscard]] Units recompute(const Statement& statement, int place) const;

  const InstructionSet& isa_;
  std::vector<Units> live_;
};

}  // namespace supersched::validator
