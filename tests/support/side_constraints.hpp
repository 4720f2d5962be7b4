// Seeded blocks with register limits, greatest delays and options, and a reference for them.
#pragma once

#include <optional>

#include "tests/support/random_cases.hpp"

namespace supersched::testing {

struct SideShape {
  bool registers = false;
  bool greatest_delays = false;
  bool options = false;
};

/// Adds those rules to a case. The limits are tight, and many leave no schedule.
Case with_side_constraints(Case c, unsigned seed, SideShape shape);

/// The least cost as users see it, or nothing if there is no schedule, for up to about eight
/// instructions. It tries every set of instructions and options in every cycle, from the rules
/// alone, and assumes no horizon.
std::optional<double> exhaustive_optimum(const Block& block, const Machine& machine);

}  // namespace supersched::testing
