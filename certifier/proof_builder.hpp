// Makes a proof of what the bounds and the search have found.
//
// It takes all their claims for granted until these contradict each other. Then it goes backwards,
// and finds the steps of only those claims that something later has needed, as a SAT solver's
// proof is trimmed (Heule, Hunt and Wetzler, 2013). Most are never needed.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cp/nogoods/search_log.hpp"
#include "models/budget.hpp"
#include "proofs/proof.hpp"

namespace supersched::certifier {

/// A lemma that has no steps yet: an edge, a swap, or else a nogood.
struct Claim {
  std::optional<Edge> edge{};
  std::vector<Proof::Pair> swap{};
  std::vector<cp::Literal> nogood{};
  /// Their entries index the claims. With none, it is an edge or one literal, and follows from
  /// overloads alone.
  std::vector<cp::Hint> hints{};
};

/// Each claim follows from those before it, and together they leave no schedule of the problem
/// below the bound, which may be kInfiniteCost. `order` is the one that any swaps are for. Gives
/// nothing if the time is up first. The work is in proportion to what found the claims, so a limit
/// on work does not apply.
std::optional<Proof> build_proof(const Problem& problem, std::span<const Claim> claims,
                                 std::span<const Index> order, Cost bound, Budget& budget);

}  // namespace supersched::certifier
