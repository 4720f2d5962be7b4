// A decision tree for people to read, and to paste into a compiler.
#pragma once

#include <string>

#include "heuristics/learned/decision_tree.hpp"

namespace supersched {

/// Writes indented rules about instructions i and j, a line for each branch.
std::string tree_as_rules(const DecisionTree& tree);

/// Writes self-contained C++: structs of the features that it uses, and a function `goes_before`.
std::string tree_as_cpp(const DecisionTree& tree);

}  // namespace supersched
