// Labels as a line of JSON. docs/labels.md defines it.
#pragma once

#include <string>
#include <string_view>

#include "solver/labels/labels.hpp"

namespace supersched {

std::string labels_to_json(std::string_view name, std::string_view machine, const Labels& labels,
                           bool with_regret);

/// Reads a line that labels_to_json() wrote. Throws InputError.
Labels parse_labels(std::string_view line);

}  // namespace supersched
