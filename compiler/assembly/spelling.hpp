// What LLVM's tables do not say, and an instruction's printed form does: its address, the size of
// its access, and the sums that make addresses.
#pragma once

#include <string>

#include "compiler/assembly/decoder.hpp"

namespace supersched::assembly {

/// Fills in the operation's memory reference and its sum. Its operands must be located.
void read_spelling(Operation& operation, Architecture architecture);

/// A register as a compiler's options name it, such as x15, v16 or t3; or kNoRegister.
Register register_named(std::string_view name, Architecture architecture);

/// The access's text with another offset, which it must allow.
std::string with_offset(const Operation& access, std::int64_t offset, Architecture architecture);

/// A conditional branch's text with another target, and perhaps the opposite condition. It is empty
/// if there is no such branch.
std::string retargeted(const Operation& branch, std::string_view label, bool inverted);

}  // namespace supersched::assembly
