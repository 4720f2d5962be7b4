// The model's brancher. It takes the first of these that has a node to offer:
//
//  1. Without nogoods, the node whose decision failed, until it can be placed. That undoes at once
//     the decisions that have no part in its conflict (Lecoutre et al., 2009).
//  2. The key nodes, which a rule may name.
//  3. The node that recent failures were most about.
//  4. The heaviest exit, in its first cycle, since the exits give all other nodes their deadlines.
//  5. A schedule by earliest deadline first. If it keeps every window, that is the solution, and it
//     has taken one node of the search and not one for each instruction. Otherwise the first node
//     that it makes late is asked to be earlier (El Sakkout and Wallace's probing, 2000).
//  6. The node that can issue soonest, in that cycle.
//
// That is the quickest way to a refutation. A schedule of a tightly packed block is found sooner
// from the start onwards, so every second restart leaves out 3 and 4, and takes 6 for a failed
// probe.
#pragma once

#include "cp/model.hpp"

namespace supersched::cp {

void branch_on_conflicts(Model& home);

}  // namespace supersched::cp
