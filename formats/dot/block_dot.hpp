// Blocks as Graphviz DOT. Both ways go through JSON, so that what a field means, and whether it
// was stated at all, is decided in one place.
#pragma once

#include <string>
#include <string_view>

#include "formats/json.hpp"

namespace supersched {

/// Throws InputError if it is no digraph, or an attribute's value is of the wrong type.
std::string dot_to_json(std::string_view dot);

/// `block` is valid, and has a name.
std::string json_to_dot(Json block);

}  // namespace supersched
