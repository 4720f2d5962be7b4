#include "bounds/greatest_delays.hpp"

#include <algorithm>

namespace supersched {

bool raise_by_greatest_delays(const Problem& problem, std::span<Cycle> heads) {
  constexpr Index kMostVisits = 20'000'000;
  const Index most_passes = kMostVisits / (problem.size() + problem.graph.edge_count());
  const Cycle horizon = problem.horizon();
  // A path that repeats no node takes each backward arc at most once.
  for (Index pass = 0; pass <= count_of(problem.greatest_delays); ++pass) {
    bool raised = false;
    for (const Edge& edge : problem.greatest_delays) {
      raised = raised || heads[edge.from] < heads[edge.to] - edge.most;
      heads[edge.from] = std::max(heads[edge.from], heads[edge.to] - edge.most);
    }
    problem.graph.raise_forwards(heads);
    if (heads[problem.last_exit()] > horizon) return false;
    if (!raised || pass == most_passes) return true;
  }
  return false;
}

}  // namespace supersched
