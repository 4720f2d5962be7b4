// Batch jobs whose records are functions. Each answers in its payload, and keeps references to its
// machine and heuristic.
#pragma once

#include <optional>

#include "workflows/batch/batch.hpp"
#include "workflows/regions/region_study.hpp"

namespace supersched {

/// A line for each region's block.
Job region_blocks_job(const RegionKind& kind, const Machine& machine);

/// A line with the scheduled function. Without a heuristic, the solver schedules its regions.
Job scheduled_function_job(const RegionKind& kind, const Machine& machine,
                           const std::optional<Heuristic>& heuristic);

/// For add_tallies().
Job region_tally_job(std::span<const RegionKind> kinds, const Machine& machine,
                     const Heuristic& heuristic);
void add_tallies(const Outcome& outcome, RegionStudy& study);

}  // namespace supersched
