#pragma once

#include "supersched/cp/incumbent.hpp"
#include "supersched/cp/settings.hpp"

namespace supersched {

/// Everything after stage 1: runs until the incumbent is done or the budget is out.
void refine_and_search(const Problem& problem, Incumbent& incumbent, const Settings& settings,
                       int threads, Budget& budget);

}  // namespace supersched
