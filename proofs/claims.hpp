#pragma once

#include <string>

#include "models/result.hpp"
#include "proofs/proof.hpp"

namespace supersched {

/// A proof's bound as users see costs, with the weights divided by their sum.
double bound_in_cycles(const Block& block, Cost bound);

/// What the result claims beyond what the proof is of, or nothing. Its schedule, if any, is valid.
std::string claim_fault(const Block& block, const Machine& machine, const Proof& proof,
                        const Result& result);

}  // namespace supersched
