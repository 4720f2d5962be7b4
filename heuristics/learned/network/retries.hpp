// The `learned` heuristic on a whole block. It follows the networks' advice to the end, and then
// goes back to the few decisions of which they were least sure, to try the runner-up instead. This
// is a limited discrepancy search (Harvey and Ginsberg) with a small, fixed number of tries. It
// proves nothing, and its schedule is never worse than the first.
#pragma once

#include "heuristics/learned/network/adviser.hpp"

namespace supersched {

/// There is no schedule only if the first pass breaks a pin or a side constraint.
std::optional<Schedule> schedule_with_retries(const Problem& problem, SharedNetworks networks);

}  // namespace supersched
