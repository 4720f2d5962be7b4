// The judge of every proof. It reads only the block, the machine and the proof, and shares no code
// with the solver, which scripts/check-layers enforces.
#pragma once

#include <string>
#include <string_view>

#include "models/block.hpp"
#include "models/machine.hpp"
#include "proofs/proof.hpp"

namespace supersched {

/// How the fault ends if the proof may be right, but would take too long to check.
inline constexpr std::string_view kTooLongToCheck =
    "checking it is over the limit of 1,000,000,000 visits to instructions and edges";

/// What the block or the machine has that the rules do not cover, such as "treegions"; or nothing.
/// Register limits and greatest delays only forbid schedules, so a proof holds in spite of them.
std::string_view uncovered_by_rules(const Block& block, const Machine& machine);

/// The first fault of the proof, or nothing if it holds. The block and the machine are valid, and
/// the proof is not trusted.
std::string proof_fault(const Block& block, const Machine& machine, const Proof& proof);

}  // namespace supersched
