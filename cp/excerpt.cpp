#include "cp/excerpt.hpp"

#include <algorithm>

#include "bounds/node_set.hpp"

namespace supersched {
namespace {

/// Copies the chosen nodes, in topological order, and gathers the edges among them.
template <class Chosen>
Excerpt cut(const Problem& problem, Chosen chosen, std::vector<Index>& place,
            std::vector<Edge>& edges) {
  Excerpt excerpt;
  excerpt.problem.kinds = problem.kinds;
  excerpt.problem.reservations = problem.reservations;
  excerpt.problem.capacity = problem.capacity;
  place.assign(problem.size(), kNoNode);
  for (const Index i : problem.graph.order()) {
    if (!chosen(i)) continue;
    place[i] = count_of(excerpt.nodes);
    excerpt.nodes.push_back(i);
    excerpt.problem.nodes.push_back(problem.nodes[i]);
    excerpt.problem.instruction_count += i < problem.instruction_count ? 1 : 0;
    for (const Arc& arc : problem.graph.predecessors(i)) {
      if (place[arc.node] != kNoNode) edges.push_back({place[arc.node], place[i], arc.latency});
    }
  }
  return excerpt;
}

}  // namespace

Excerpt ancestors_of(const Problem& problem, Index exit, std::span<const Cycle> tails) {
  std::vector<Index> place;
  std::vector<Edge> edges;
  Excerpt excerpt = cut(
      problem, [&](Index i) { return tails[i] >= 0; }, place, edges);
  Problem& part = excerpt.problem;
  part.graph = Graph(part.size(), edges);
  part.exits = {{place[exit], 1}};
  part.from = problem.from;
  part.has_pins = std::ranges::any_of(part.nodes, &Node::pinned);
  return excerpt;
}

Excerpt cycles_of(const Problem& problem, const Schedule& schedule, Cycle first, Cycle end) {
  std::vector<Index> place;
  std::vector<Edge> edges;
  Excerpt excerpt = cut(
      problem,
      [&](Index i) {
        return i < problem.instruction_count &&
               schedule[i] + problem.kind_of(i).occupancy > first && schedule[i] < end;
      },
      place, edges);
  Problem& part = excerpt.problem;
  const Index rest = part.size();
  part.from = first;
  for (Index k = 0; k < rest; ++k) {
    const Index i = excerpt.nodes[k];
    Node& node = part.nodes[k];
    node.pinned = false;
    node.release = std::max(node.release, std::min(first, schedule[i]));
    for (const Arc& arc : problem.graph.predecessors(i)) {
      if (place[arc.node] == kNoNode)
        node.release = std::max(node.release, schedule[arc.node] + arc.latency);
    }
    part.from = std::min(part.from, node.release);
    Cycle to_rest = std::min(problem.kind_of(i).occupancy, end - schedule[i]);
    for (const Arc& arc : problem.graph.successors(i)) {
      if (schedule[arc.node] >= end)
        to_rest = std::max(to_rest, arc.latency - (schedule[arc.node] - end));
    }
    edges.push_back({k, rest, to_rest});
  }
  Weight later = 0;
  for (const Exit& exit : problem.exits) {
    if (place[exit.node] != kNoNode) {
      // The exit that ordered the two may have been left out.
      if (!part.exits.empty()) edges.push_back({part.exits.back().node, place[exit.node], 0});
      part.exits.push_back({place[exit.node], exit.weight});
    } else if (schedule[exit.node] >= first) {
      later += exit.weight;
    }
  }
  part.exits.push_back({rest, later});
  part.kinds.push_back({kNoUnit, 1, false, 0, 0});
  part.nodes.push_back(
      {.kind = count_of(part.kinds) - 1, .latency = 0, .release = part.from, .pinned = false});
  part.graph = Graph(part.size(), edges);
  return excerpt;
}

}  // namespace supersched
