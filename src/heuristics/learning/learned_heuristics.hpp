// Learned models as heuristics: those that are built in, and those in users' files.
#pragma once

#include <string>
#include <vector>

#include "supersched/heuristics/heuristic.hpp"

namespace supersched {

/// The thesis's two trees, and `learned`. Each model is made when it is first used.
std::vector<Heuristic> learned_heuristics();

/// Reads a file that `train` or `tune` wrote, and names it by its path. Throws InputError.
Heuristic load_heuristic(const std::string& path);

}  // namespace supersched
