#include "search/orders/superiority.hpp"

#include <algorithm>

#include "bounds/urgency.hpp"

namespace supersched::pipeline {

Superiority::Superiority(const cycles::RankedProblem& ranked, bool enabled)
    : ranked_(&ranked),
      inferiors_(ranked.size()),
      exits_(ranked.words()),
      alike_(interchangeable_kinds(ranked.problem())) {
  for (const Exit& exit : ranked.problem().exits) include(exits_, exit.node);
  for (Index i = 0; i < ranked.size() && !enabled; ++i) include(inferiors_[i], i);
}

void Superiority::find_inferiors(Index node, std::uint64_t& ticks) {
  const Problem& problem = ranked_->problem();
  distance_.assign(problem.size(), kNoPath);
  distance_[node] = 0;
  for_each_member(ranked_->closure(node), [&](Index i) {
    for (const Arc& arc : problem.graph.successors(i)) {
      distance_[arc.node] = std::max(distance_[arc.node], distance_[i] + arc.latency);
    }
  });
  for (Index k = 0; k < ranked_->exit_count(); ++k) {
    Cycle& to_exit = distance_[problem.exits[k].node];
    to_exit = std::max(to_exit, ranked_->tails(k)[node]);
  }
  include(inferiors_[node], node);
  for (Index j = 0; j < problem.size(); ++j) {
    if (alike_[problem.nodes[j].kind] == alike_[problem.nodes[node].kind] && !contains(exits_, j) &&
        std::ranges::all_of(problem.graph.successors(j),
                            [&](const Arc& arc) { return distance_[arc.node] >= arc.latency; })) {
      include(inferiors_[node], j);
    }
  }
  ticks += problem.size() + problem.graph.edge_count();
}

}  // namespace supersched::pipeline
