#include "bounds/superiority.hpp"

#include <algorithm>

#include "bounds/edge_lengthening.hpp"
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
  std::vector<char> is_exit(problem.size());
  for (const Exit& exit : problem.exits) is_exit[exit.node] = 1;
  const std::span<const Index> order = problem.graph.order();
  for (auto j = order.rbegin(); j != order.rend(); ++j) {
    const auto only_orders = [&](const Arc& arc) {
      return contains(inferiors, arc.node) && !problem.nodes[arc.node].pinned &&
             !problem.has(Rule::kPipeline) &&
             arc.latency <= first_clear_distance(problem, *j, arc.node, 0);
    };
    const auto is_kept = [&](const Arc& arc) {
      return distance[arc.node] >= arc.latency || only_orders(arc);
    };
    if (is_exit[*j] == 0 && alike_[problem.nodes[*j].kind] == alike_[problem.nodes[node].kind] &&
        std::ranges::all_of(problem.graph.successors(*j), is_kept)) {
      include(inferiors, *j);
    }
  }
  ticks += problem.size() + problem.graph.edge_count();
}

}  // namespace supersched
