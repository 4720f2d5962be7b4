#include "bounds/critical_path.hpp"

#include <algorithm>

namespace supersched {

std::vector<Cycle> earliest_cycles(const Problem& problem) {
  std::vector<Cycle> earliest(problem.size());
  for (const Index i : problem.graph.order()) {
    earliest[i] = problem.graph.earliest_after(i, earliest, problem.nodes[i].release);
  }
  return earliest;
}

std::vector<Cycle> latest_cycles(const Problem& problem) {
  std::vector<Cycle> latest;
  latest.reserve(problem.nodes.size());
  for (const Node& node : problem.nodes) latest.push_back(node.pinned ? node.release : kNever);
  problem.graph.lower_backwards(latest);
  return latest;
}

Tails::Tails(const Problem& problem, Deadline deadline) : size_(problem.size()) {
  cycles_.reserve(size_ * problem.exits.size());
  for (Index k = 0; k < count_of(problem.exits); ++k) {
    cycles_.resize(cycles_.size() + size_, kNoPath);
    if (deadline.passes_after(size_ + problem.graph.edge_count())) return;
    to_exit(k)[problem.exits[k].node] = 0;
    problem.graph.raise_backwards(to_exit(k));
  }
}

}  // namespace supersched
