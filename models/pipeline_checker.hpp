// The checker's reading of an in-order pipeline's rules. It shares no code with pipeline.hpp.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "models/block.hpp"
#include "models/machine.hpp"

namespace supersched {

/// The first rule broken, if the pipeline does not issue `order` in exactly `cycles`. The order is
/// known to list each instruction once, by cycle and along the edges, whose latencies hold.
std::optional<std::string> pipeline_fault(const Block& block, const Machine& machine,
                                          std::span<const Cycle> cycles,
                                          std::span<const Index> order);

}  // namespace supersched
