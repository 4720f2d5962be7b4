// The papers' list heuristics, each defined in the file of its name.
#pragma once

#include "supersched/heuristics/heuristic.hpp"

namespace supersched {

Chooser source_order_chooser(const Problem& problem);
Chooser dhasy_chooser(const Problem& problem);

}  // namespace supersched
