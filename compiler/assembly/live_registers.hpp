// Which registers may still be read where a conditional branch leads.
//
// It assumes almost nothing of the ABI. A call, a barrier, an indirect jump and a way out of the
// function may read every register and are known to write none: compilers give local functions
// conventions of their own, and GCC keeps values in scratch registers across calls. Only the return
// of a global function is known to leave the scratch registers dead.
#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/assembly/listing.hpp"

namespace supersched::assembly {

/// Whether running the operation in vain can do nothing but write its registers. Floating-point and
/// vector instructions raise flags, or trap where their unit is absent or switched off.
bool is_harmless(const Operation& operation);

class LiveRegisters {
 public:
  LiveRegisters(const Listing& listing, const Function& function);

  /// Of the registers that the function's harmless operations write.
  [[nodiscard]] const RegisterSet& at(std::string_view label) const;

 private:
  [[nodiscard]] Index block_of(std::string_view label) const;

  std::unordered_map<std::string_view, Index> blocks_;
  std::vector<RegisterSet> live_;
};

}  // namespace supersched::assembly
