// Says what a file is, if it is not assembly for the CPU in hand.
#pragma once

#include "compiler/assembly/decoder.hpp"

namespace supersched::assembly {

/// Checks what the bytes alone show, before any parser sees them. Throws InputError.
void require_plain_text(std::string_view text);

/// Looks at the statements that LLVM rejects. A few are no fault, since GNU as takes more than LLVM
/// does. Throws InputError, naming the cause and the line that shows it.
void require_native_assembly(const Source& source, const Decoder& decoder);

}  // namespace supersched::assembly
