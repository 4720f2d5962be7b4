#include "bounds/waists.hpp"

#include <algorithm>

#include "models/problem_builder.hpp"

namespace supersched {
namespace {

/// Sections that leave out more than this are nearly always merged again.
constexpr Index kMostBypassing = 12;

}  // namespace

Waists::Waists(const BoundedProblem& bounded, Index spacing)
    : problem_(&bounded.problem), paths_(problem_->graph), bypassing_(problem_->size()) {
  const Graph& graph = problem_->graph;
  const std::span<const Index> order = graph.order();
  NodeMatrix ancestry(graph.size());
  for (const Index i : order) {
    include(ancestry[i], i);
    for (const Arc& arc : graph.predecessors(i)) unite(ancestry[i], ancestry[arc.node]);
  }

  // A section after the last exit with any weight would have no cost.
  const Index last_weighty =
      std::ranges::find_if(problem_->exits.rbegin(), problem_->exits.rend(), &Exit::weight)->node;
  std::vector<Index> depth(graph.size());
  std::vector<Index> candidates;
  for (const Index i : order) {
    depth[i] = count_members(ancestry[i]);
    const Index below = count_members(paths_.closure(i));
    bypassing_[i] = graph.size() + 1 - depth[i] - below;
    const auto is_joined = [&](const Exit& exit) { return are_joined(i, exit.node); };
    if (bypassing_[i] <= kMostBypassing && std::min(depth[i], below) >= spacing &&
        !contains(paths_.closure(last_weighty), i) &&
        std::ranges::all_of(problem_->exits, is_joined)) {
      candidates.push_back(i);
    }
  }
  // A node with slack says little of when its neighbours issue.
  std::ranges::stable_sort(candidates, {}, [&](Index i) {
    return bypassing_[i] - bounded.heads[i] - bounded.tails.to_last_exit()[i];
  });
  for (const Index i : candidates) {
    const auto is_clear = [&](Index waist) {
      return are_joined(i, waist) && std::abs(depth[i] - depth[waist]) >= spacing;
    };
    if (std::ranges::all_of(waists_, is_clear)) waists_.push_back(i);
  }
  std::ranges::sort(waists_, {}, [&](Index i) { return depth[i]; });
}

Subproblem Waists::section(Index first, Index last, std::span<const Edge> implied) const {
  ProblemBuilder builder(*problem_);
  std::vector<Index> nodes;
  for (const Index i : problem_->graph.order()) {
    if (!contains(paths_.closure(i), last) ||
        (first != kNoNode && !contains(paths_.closure(first), i)))
      continue;
    Node& node = builder.copy(i);
    if (first != kNoNode) node.release = 1;
    nodes.push_back(i);
  }
  builder.copy_edges();
  for (const auto [from, to, latency, most] : implied) {
    if (builder.copy_of(from) != kNoNode && builder.copy_of(to) != kNoNode)
      builder.add_edge({builder.copy_of(from), builder.copy_of(to), latency});
  }
  std::vector<Exit> exits;
  Weight later = 0;
  for (const auto [exit, weight] : problem_->exits) {
    if (contains(paths_.closure(last), exit)) {
      later += weight;
    } else if (builder.copy_of(exit) != kNoNode && exit != first) {
      exits.push_back({builder.copy_of(exit), weight});
    }
  }
  exits.push_back({builder.copy_of(last), later});
  Problem part = builder.finish(std::move(exits));
  if (first != kNoNode) part.from = 1;
  return {std::move(part), std::move(nodes)};
}

}  // namespace supersched
