// The one table of heuristics.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "heuristics/heuristic.hpp"

namespace supersched {

std::span<const Heuristic> builtin_heuristics();
std::vector<std::string> builtin_heuristic_names();
std::vector<std::string> names_compared_by_default();

/// The name must be one of those.
const Heuristic& builtin_heuristic(std::string_view name);

}  // namespace supersched
