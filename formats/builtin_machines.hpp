#pragma once

#include <span>
#include <string_view>

#include "models/machine.hpp"

namespace supersched {

std::span<const Machine> builtin_machines();

/// Gives null if no built-in machine has that name.
const Machine* find_builtin_machine(std::string_view name);

}  // namespace supersched
