// A greatest delay runs backwards: its source issues no more than so many cycles before its target.
// With those arcs the heads are longest paths in a graph that has cycles, which Bellman and Ford's
// passes find. A cycle of positive length leaves no schedule.
#pragma once

#include <span>

#include "models/problem.hpp"

namespace supersched {

/// Raises heads that already keep the latencies. False if there is no schedule. On a huge block it
/// may stop short.
bool raise_by_greatest_delays(const Problem& problem, std::span<Cycle> heads);

}  // namespace supersched
