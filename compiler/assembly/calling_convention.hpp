// What a promise of the standard calling convention allows.
#pragma once

#include "compiler/assembly/listing.hpp"

namespace supersched::assembly {

/// AAPCS64's registers, or those of RISC-V's ELF psABI. The platform register and the static chain
/// count as neither scratch nor saved.
struct CallingConvention {
  RegisterMask unread_by_callee;  ///< They are caller-saved, and carry no argument.
  RegisterMask unread_by_caller;  ///< They are caller-saved, and carry no result.
  RegisterMask callee_saved;
  RegisterMask never_free;  ///< The stack, frame, thread and global pointers, and zero.
  Register first_argument;
  Register link;
};

const CallingConvention& convention_of(const Decoder& decoder);

/// Whether a statement of this function calls, or jumps to, a function that keeps the convention.
bool reaches_standard_function(const Listing& listing, const FunctionRange& from,
                               const Statement& statement);

/// Whether the function's callers keep the convention, and every return in it goes back to them.
bool returns_by_convention(const Listing& listing, const FunctionRange& range);

}  // namespace supersched::assembly
