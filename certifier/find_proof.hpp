// Proves again what the solver has found, with only those deductions that the checker has rules
// for: the bounds, cheapest first, then dominance and the Gecode model. The special searches have
// none.
#pragma once

#include <optional>

#include "proofs/proof.hpp"
#include "solver/solver.hpp"

namespace supersched {

/// The problem has no rule but pins. If `known` is proved, so is the result, or there is none.
/// Otherwise the result is of the best bound that the limits allow, counted from `since`.
std::optional<Proof> find_proof(const Problem& problem, const Solution& known,
                                const SolveOptions& options, Stopwatch since = {});

}  // namespace supersched
