// Proves that a loop whose trips overlap does what the plain one did, for every trip count.
//
// Let K(s) be the state in which the output first comes to its kernel, when it starts in state s,
// and let the kernel hold U tests. Three things are checked on unknown values:
//
// 1. Each way out of the prologue ends as the input does after as many trips.
// 2. So does each way out of the kernel, run from K(s).
// 3. Once round the kernel from K(s) gives K(t), where t is the input's state after U trips.
//
// As s is any state, 2 and 3 also hold from K(t), and so on for every later round.
#pragma once

#include "compiler/validator/execution.hpp"
#include "compiler/validator/liveness.hpp"

namespace supersched::validator {

struct OverlappedLoop {
  const Program& output;
  int start;  ///< These are its first label and its last.
  int end;
  const Liveness& liveness;  ///< It is the output's.
};

/// `trip` is the input's loop, which ends in its only branch.
Reason compare_loops(const InstructionSet& isa, const Instructions& trip, const Units& live_out,
                     const OverlappedLoop& loop);

}  // namespace supersched::validator
