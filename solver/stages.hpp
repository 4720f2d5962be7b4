#pragma once

#include "cp/incumbent.hpp"
#include "cp/settings.hpp"

namespace supersched {

/// The whole solver, cheapest stage first, until the incumbent is done or the budget is out.
void run_stages(const Problem& problem, Incumbent& incumbent, const Settings& settings, int threads,
                Budget& budget);

}  // namespace supersched
