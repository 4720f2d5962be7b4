#pragma once

#include <string>

#include "formats/json.hpp"
#include "formats/record.hpp"
#include "models/machine.hpp"

namespace supersched {

/// The built-in machine of that name, or else the one in that file. Throws InputError.
Machine load_machine(const std::string& name_or_path);

/// A valid machine, or an InputError.
Machine parse_machine(const Record& record);

/// Writes a machine file on one line.
std::string machine_to_json(const Machine& machine);

/// A machine's `registers` and a result's `pressure` have the same form.
std::vector<RegisterCount> registers_from_json(Json object);
std::string registers_to_json(const std::vector<RegisterCount>& counts);

}  // namespace supersched
