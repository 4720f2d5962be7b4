// The exact search under register limits. It fills one cycle after another, like the cycle search.
//
// The live values depend only on which nodes have issued, and a tight limit allows few such sets.
// So it remembers each set's least cost (frontier_table.hpp), where the Gecode model would meet the
// same dead end in one cycle after another. Above all, that proves that there is no schedule.
//
// A ready node may have to wait for the sake of registers, so every subset is a move. Two rules
// skip moves, and each only makes some schedule earlier:
// - A cycle never has room left for a pipelined node that frees as many registers as it takes.
//   Issuing it now raises no later cycle's pressure.
// - After an empty cycle nothing issues until a latency or a hold ends. What could issue before
//   then could all have issued in the empty cycle.
#pragma once

#include "bounds/prover.hpp"

namespace supersched {

extern const Engine kRegisterSearch;

}  // namespace supersched
