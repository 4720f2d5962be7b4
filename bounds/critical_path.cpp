#include "bounds/critical_path.hpp"

#include <algorithm>

namespace supersched {

std::vector<Cycle> earliest_cycles(const Problem& problem) {
  std::vector<Cycle> earliest(problem.size());
  for (const Index i : problem.graph.order()) {
    Cycle cycle = problem.nodes[i].release;
    for (const Arc& arc : problem.graph.predecessors(i)) {
      cycle = std::max(cycle, earliest[arc.node] + arc.latency);
    }
    earliest[i] = cycle;
  }
  return earliest;
}

std::vector<Cycle> latest_cycles(const Problem& problem) {
  std::vector<Cycle> latest(problem.size());
  const std::span<const Index> order = problem.graph.order();
  for (auto i = order.rbegin(); i != order.rend(); ++i) {
    Cycle cycle = problem.nodes[*i].pinned ? problem.nodes[*i].release : kNever;
    for (const Arc& arc : problem.graph.successors(*i)) {
      cycle = std::min(cycle, latest[arc.node] - arc.latency);
    }
    latest[*i] = cycle;
  }
  return latest;
}

Tails::Tails(const Problem& problem)
    : size_(problem.size()), cycles_(size_ * problem.exits.size(), kNoPath) {
  const std::span<const Index> order = problem.graph.order();
  for (Index k = 0; k < count_of(problem.exits); ++k) {
    const std::span<Cycle> tails = to_exit(k);
    tails[problem.exits[k].node] = 0;
    for (auto i = order.rbegin(); i != order.rend(); ++i) {
      const Cycle tail = tails[*i];
      if (tail < 0) continue;
      for (const Arc& arc : problem.graph.predecessors(*i)) {
        tails[arc.node] = std::max(tails[arc.node], tail + arc.latency);
      }
    }
  }
}

}  // namespace supersched
