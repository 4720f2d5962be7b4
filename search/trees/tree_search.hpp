// Treegions on the one model: only the rules for resources differ from a superblock's.
#pragma once

#include "cp/first_schedules.hpp"

namespace supersched {

/// Runs until the incumbent is done or the budget is out.
void search_tree(const Refined& refined, Incumbent& incumbent, Budget& budget);

}  // namespace supersched
