// Simulated annealing as Sweany and Beaty ran it: a baseline, which `annealing` improves on.
#pragma once

#include "heuristics/heuristic.hpp"

namespace supersched {

/// Anneals arbitrary orders of the instructions from a random one, so its schedule may be worse
/// than a list scheduler's. If no order that it meets can be placed, it gives the critical-path
/// schedule. It stops as anneal() does.
std::optional<Schedule> anneal_from_random_order(const Problem& problem,
                                                 const HeuristicOptions& options);

}  // namespace supersched
