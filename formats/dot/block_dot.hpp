// Blocks as Graphviz DOT. docs/formats.md says which attributes mean what.
#pragma once

#include <string>

#include "formats/record.hpp"
#include "models/block.hpp"

namespace supersched {

/// The block as it is written: it is not validated, and it may have unstated values.
Block block_from_dot(const Record& record);

/// The inverse, with no final newline.
std::string block_to_dot(const Block& block);

}  // namespace supersched
