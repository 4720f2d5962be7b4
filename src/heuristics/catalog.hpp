// The one table of heuristics.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "supersched/heuristics/heuristic.hpp"

namespace supersched {

std::span<const Heuristic> builtin_heuristics();
std::vector<std::string> builtin_heuristic_names();

/// The built-in heuristic of that name, or else the one in that file.
/// Throws InputError, naming the built-in ones, if it is neither.
Heuristic find_heuristic(const std::string& name_or_path);

}  // namespace supersched
