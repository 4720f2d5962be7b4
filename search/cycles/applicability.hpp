#pragma once

#include "models/problem.hpp"

namespace supersched::cycles {

/// Whether the cycle-by-cycle search takes this block, its pins aside. Its tables grow with the
/// square of the size, and it waits for a held unit one cycle at a time.
bool takes_block(const Problem& problem);

/// Whether the pins are a list scheduler's past: legal, no later than `from`, holding all their
/// predecessors, and leaving some instruction to come.
bool pins_are_past(const Problem& problem);

/// The pins, by node.
Schedule pinned_cycles(const Problem& problem);

}  // namespace supersched::cycles
