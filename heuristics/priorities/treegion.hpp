// The priority of Banerjia, Havanki and Conte: the number of paths through an instruction.
#pragma once

#include "bounds/critical_path.hpp"
#include "heuristics/heuristic.hpp"

namespace supersched {

/// A path runs from the entry to an exit that leaves the region, and goes through an instruction if
/// it passes the block that the instruction comes from. The paper breaks no ties; here DHASY does.
Chooser treegion_chooser(const Problem& problem);

/// The same, from the tails of latencies alone.
Chooser treegion_chooser_by(const Problem& problem, const Tails& tails);

}  // namespace supersched
