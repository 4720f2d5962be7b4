// Simulated annealing over instruction orders (Sweany and Beaty).
#pragma once

#include "heuristics/heuristic.hpp"
#include "models/slice.hpp"

namespace supersched {

/// The greater of the known bound and one that a small share of the limits can prove.
Cost cost_to_stop_at(const Problem& problem, const HeuristicOptions& options);

/// Starts from the better of the `dhasy` and `learned` schedules, and never returns a worse one.
/// It stops at the limits, on meeting that bound, or when the search has long found nothing better.
std::optional<Schedule> anneal(const Problem& problem, const HeuristicOptions& options);

/// Cools once from a valid schedule, in as many moves as the slice has room for. It gives the best
/// that it met, and stops early if that costs only `bound`.
Schedule anneal_from(const Problem& problem, Schedule start, Cost bound, std::uint64_t seed,
                     Slice slice);

}  // namespace supersched
