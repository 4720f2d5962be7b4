// Simulated annealing over instruction orders (Sweany and Beaty).
#pragma once

#include "heuristics/heuristic.hpp"

namespace supersched {

/// Starts from the better of the `dhasy` and `learned` schedules, and never returns a worse one.
/// It stops at the limits, on meeting the lower bound, or when the search has long found nothing
/// better.
std::optional<Schedule> anneal(const Problem& problem, const HeuristicOptions& options);

}  // namespace supersched
