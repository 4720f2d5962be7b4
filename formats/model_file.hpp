// The files that `train` and `tune` write. docs/learning.md defines the format.
#pragma once

#include <string>

#include "formats/record.hpp"
#include "heuristics/learned/learned_heuristics.hpp"

namespace supersched {

/// Writes a whole file. `origin` is a line about what the model was learned from.
std::string model_to_json(const LearnedModel& model, const std::string& origin);

/// Throws InputError.
LearnedModel parse_model(const Record& record);

/// Gives the built-in heuristic of that name, or else the one that `train` or `tune` wrote to that
/// file. Throws InputError, naming the built-in ones, if it is neither.
Heuristic find_heuristic(const std::string& name_or_path);

}  // namespace supersched
