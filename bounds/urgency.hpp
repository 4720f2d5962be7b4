#pragma once

#include <span>
#include <vector>

#include "bounds/critical_path.hpp"

namespace supersched {

/// The nodes by the last cycle in which they delay no exit past its head. It is topological.
std::vector<Index> by_urgency(const Problem& problem, std::span<const Cycle> heads,
                              const Tails& tails);

/// Each node's place in an order.
std::vector<Index> places_in(std::span<const Index> order);

/// For each kind, the first that makes the same reservations. Nodes that agree in this can trade
/// cycles without changing what is reserved.
std::vector<Index> interchangeable_kinds(const Problem& problem);

}  // namespace supersched
