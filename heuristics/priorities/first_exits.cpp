#include "heuristics/priorities/first_exits.hpp"

#include <algorithm>
#include <ranges>

namespace supersched {

std::vector<Index> first_exits(const Problem& problem) {
  std::vector<Index> first(problem.size(), count_of(problem.exits) - 1);
  for (Index k = 0; k < count_of(problem.exits); ++k) first[problem.exits[k].node] = k;
  for (const Index i : std::views::reverse(problem.graph.order())) {
    for (const Arc& arc : problem.graph.successors(i)) {
      first[i] = std::min(first[i], first[arc.node]);
    }
  }
  return first;
}

}  // namespace supersched
