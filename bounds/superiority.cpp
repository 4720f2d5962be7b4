#include "bounds/superiority.hpp"

#include <algorithm>

#include "bounds/urgency.hpp"

namespace supersched {

Superiority::Superiority(const Problem& problem, const Tails& tails)
    : problem_(&problem),
      tails_(&tails),
      alike_(interchangeable_kinds(problem)),
      inferiors_(problem.size()) {}

void Superiority::find_inferiors(Index node, std::uint64_t& ticks) {
  const Problem& problem = *problem_;
  std::vector<Cycle> distance(problem.size(), kNoPath);
  distance[node] = 0;
  problem.graph.raise_forwards(distance);
  for (Index k = 0; k < count_of(problem.exits); ++k) {
    Cycle& to_exit = distance[problem.exits[k].node];
    to_exit = std::max(to_exit, tails_->to_exit(k)[node]);
  }
  std::vector<Word>& inferiors = inferiors_[node];
  inferiors.resize(words_for(problem.size()));
  for (Index j = 0; j < problem.size(); ++j) {
    const bool alike = alike_[problem.nodes[j].kind] == alike_[problem.nodes[node].kind];
    if (alike && problem.graph.latest_before(j, distance, 0) == 0) include(inferiors, j);
  }
  for (const Exit& exit : problem.exits) exclude(inferiors, exit.node);
  ticks += problem.size() + problem.graph.edge_count();
}

}  // namespace supersched
