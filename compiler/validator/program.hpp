// A text as the validator compares it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/validator/statement.hpp"
#include "compiler/validator/transcript.hpp"

namespace supersched::validator {

/// Every section's statements, with their targets and handlers found. Local labels are renamed by
/// their order, since expanding a macro renames them, and one that nothing uses is not fixed.
using Program = std::vector<Statement>;

/// The labels that start with kLoopLabel.
std::set<std::string> loop_labels_in(const Transcript& transcript);

/// Those of its loop labels that are not among `old_labels` are new.
Program link(Transcript transcript, const InstructionSet& isa, const Promises& promises,
             const std::set<std::string>& old_labels);

}  // namespace supersched::validator
