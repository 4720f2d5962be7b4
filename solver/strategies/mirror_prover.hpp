#pragma once

#include <memory>

#include "bounds/prover.hpp"

namespace supersched {

/// Puts the questions about a block with one exit to a prover of its mirror. A schedule that it
/// gives may cost more than was asked, since the mirror is a relaxation.
std::unique_ptr<Prover> mirror_prover(const BoundedProblem& block, const Settings& settings,
                                      const Engine& engine, Budget& budget);

}  // namespace supersched
