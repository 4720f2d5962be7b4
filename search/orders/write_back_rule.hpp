// A pipeline's rules in the Gecode model, beside the latencies and the relaxed reservations.
#pragma once

#include "cp/windows/rules.hpp"

namespace supersched::pipeline {

/// Of two instructions that write in program order, the later one's first write is no sooner than
/// the other's last. Where the windows leave only one of the two orders, that is a latency.
bool narrow_by_write_back(const Problem& problem, std::span<Window> windows);

/// That rule, and one that accepts fixed cycles only if some order gives them. The second covers
/// picks in turn, issue groups, joins and order within a cycle, so the model is exact.
void post_pipeline(windows::Rules& rules, windows::Model& model);

}  // namespace supersched::pipeline
