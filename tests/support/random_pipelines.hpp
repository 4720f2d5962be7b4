// Seeded in-order machines with blocks for them, and their optimum by brute force.
#pragma once

#include <optional>

#include "tests/support/random_cases.hpp"

namespace supersched::testing {

/// Groups, long and multiple reservations, instructions wider than the machine, issue groups, early
/// first writes, joins, and exits that are instructions or markers all occur. There are no pins.
Case random_pipeline(unsigned seed, const CaseShape& shape = {});

/// The least cost over all orders that keep the block's pins; nothing if none does. It uses
/// the checker, and none of the solver's code.
std::optional<double> brute_force_pipeline_optimum(const Block& block, const Machine& machine);

}  // namespace supersched::testing
