#include "bounds/urgency.hpp"

#include <algorithm>
#include <tuple>

namespace supersched {

std::vector<Index> by_urgency(const BoundedProblem& bounded) {
  const auto& [problem, heads, tails, guide] = bounded;
  std::vector<Cycle> latest = guide.empty() ? Schedule(problem.size(), kNever) : guide;
  for (Index k = 0; guide.empty() && k < count_of(problem.exits); ++k) {
    const std::span<const Cycle> to_exit = tails.to_exit(k);
    const Cycle deadline = heads[problem.exits[k].node];
    for (Index i = 0; i < problem.size(); ++i) {
      if (to_exit[i] >= 0) latest[i] = std::min(latest[i], deadline - to_exit[i]);
    }
  }
  // Tails fall along every edge, so a stable sort keeps the graph's order topological.
  std::vector<Index> order(problem.graph.order().begin(), problem.graph.order().end());
  std::ranges::stable_sort(order, {}, [&](Index i) { return latest[i]; });
  return order;
}

std::vector<Index> places_in(std::span<const Index> order) {
  std::vector<Index> places(order.size());
  for (Index k = 0; k < count_of(order); ++k) places[order[k]] = k;
  return places;
}

std::vector<Index> interchangeable_kinds(const Problem& problem) {
  const auto fields = [](const Reservation& use) {
    return std::tie(use.resource, use.offset, use.length, use.amount);
  };
  std::vector<Index> first_alike;
  for (const Kind& kind : problem.kinds) {
    const auto alike = std::ranges::find_if(problem.kinds, [&](const Kind& other) {
      return std::ranges::equal(problem.reservations_of(kind), problem.reservations_of(other), {},
                                fields, fields);
    });
    first_alike.push_back(static_cast<Index>(alike - problem.kinds.begin()));
  }
  return first_alike;
}

}  // namespace supersched
