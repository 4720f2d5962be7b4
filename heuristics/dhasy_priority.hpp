// Dependence height and speculative yield (Fisher; Bringmann), as Chase et al. state it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bounds/critical_path.hpp"

namespace supersched {

/// For each node, the sum over the exits after it of weight x (the last exit's earliest cycle + 1
/// - the last cycle in which the node does not delay that exit). Higher goes first.
std::vector<Cost> dhasy_priorities(const Problem& problem, std::span<const Cycle> earliest,
                                   const Tails& tails, Deadline deadline = Deadline());

/// The list schedule by those priorities or, if the deadline passes first, one that takes linear
/// time. There is none only if a pin or a side constraint was broken.
std::optional<Schedule> dhasy_schedule(const Problem& problem, std::span<const Cycle> earliest,
                                       const Tails& tails, Budget& budget);

}  // namespace supersched
