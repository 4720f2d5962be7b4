#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "models/block.hpp"
#include "models/machine.hpp"

namespace supersched {

/// The one block of these files that has the name and the index, of which either or both may be
/// left open. Faults in other blocks do not matter. Throws InputError unless exactly one fits.
Block find_block(std::span<const std::string> paths, const std::optional<std::string>& name,
                 std::optional<std::uint64_t> index, const Machine& machine);

}  // namespace supersched
