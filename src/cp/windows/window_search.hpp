// Branch and bound on the windows. It needs nothing of a problem beyond the model's rules, so it
// takes what the cycle-by-cycle search cannot: pins ahead of the present cycle, for one.
#pragma once

#include "supersched/cp/incumbent.hpp"
#include "supersched/cp/windows/model.hpp"

namespace supersched::windows {

/// Runs until the incumbent is done or the model's budget is out. All rules are posted, and the
/// model has no branchers.
void search_windows(Model& root, Incumbent& incumbent);

}  // namespace supersched::windows
