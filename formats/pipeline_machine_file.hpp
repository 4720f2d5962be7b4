// The machine files that say "in_order": true. docs/assembly.md defines their fields.
#pragma once

#include <string>

#include "formats/json.hpp"
#include "models/machine.hpp"

namespace supersched {

/// Not yet validated, and with no name if the file gives none. Throws InputError.
Machine parse_pipeline_machine(Json root);

/// One line.
std::string pipeline_machine_to_json(const Machine& machine);

}  // namespace supersched
