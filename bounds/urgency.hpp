#pragma once

#include <span>
#include <vector>

#include "bounds/bounded_problem.hpp"

namespace supersched {

/// The nodes by the last cycle in which they delay no exit past its head, or by the guide if there
/// is one. It is topological.
std::vector<Index> by_urgency(const BoundedProblem& bounded);

/// Each node's place in an order.
std::vector<Index> places_in(std::span<const Index> order);

/// For each kind, the first that makes the same reservations. Nodes that agree in this can trade
/// cycles without changing what is reserved.
std::vector<Index> interchangeable_kinds(const Problem& problem);

}  // namespace supersched
