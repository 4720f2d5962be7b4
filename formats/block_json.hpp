#pragma once

#include "formats/json.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"

namespace supersched {

/// The block as it is written, not yet validated.
Block block_from_json(Json root, const Record& record, const Machine& machine);

}  // namespace supersched
