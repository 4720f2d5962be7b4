// Seeded treegions, and their optimum by brute force.
#pragma once

#include <optional>
#include <string>

#include "tests/support/random_cases.hpp"

namespace supersched::testing {

/// A random_case turned into a treegion. Nodes are listed in any order, some end in markers, and
/// in half of the cases edges also join different paths.
Case random_tree(unsigned seed, const CaseShape& shape = {});

std::string describe_tree(const Case& c);

/// The least cost of a treegion of up to about eight instructions; nothing if no schedule keeps
/// the pins. Issuing early can hurt in a tree, so it tries every set of instructions in every
/// cycle, and asks only the checker what is legal.
std::optional<double> brute_force_tree_optimum(const Block& block, const Machine& machine);

}  // namespace supersched::testing
