#pragma once

#include <string>
#include <vector>

#include "models/block.hpp"

namespace supersched {

/// What drawings call each instruction: its index, its op or else its class, and for an exit the
/// share of the weight, as in "7 bcc 30%".
std::vector<std::string> instruction_labels(const Block& block);

}  // namespace supersched
