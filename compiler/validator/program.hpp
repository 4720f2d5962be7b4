// A text as the validator compares it.
#pragma once

#include <vector>

#include "compiler/validator/statement.hpp"
#include "compiler/validator/transcript.hpp"

namespace supersched::validator {

/// Every section's statements, with their targets and handlers found. Local labels are renamed by
/// their order, since expanding a macro renames them, and one that nothing uses is not fixed.
using Program = std::vector<Statement>;

Program link(Transcript transcript);

}  // namespace supersched::validator
