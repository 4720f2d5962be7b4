// The reference for superblocks and basic blocks of up to about nine instructions. It works from
// the rules alone and uses none of the product's scheduling code.
#pragma once

#include <functional>
#include <optional>

#include "models/block.hpp"
#include "models/graph.hpp"
#include "models/machine.hpp"

namespace supersched::testing {

/// Visits every schedule in which no instruction could issue sooner with the others left in
/// place. Any schedule can be turned into one of these with no instruction issuing later.
void for_each_tight_schedule(const Block& block, const Machine& machine,
                             const std::function<void(const Schedule&)>& visit);

bool keeps_edges(const Graph& graph, const Schedule& schedule);

/// The least cost as users see it; nothing if no schedule keeps the pins.
std::optional<double> brute_force_optimum(const Block& block, const Machine& machine);

}  // namespace supersched::testing
