#include "cp/mirror.hpp"

#include <algorithm>

namespace supersched {
namespace {

/// Adds the mirror image of a path or, if that is negative, of each of its extensions by one edge.
void add_mirrored(const Problem& problem, Edge path, bool extend, std::vector<Edge>& edges) {
  const auto [from, to, length] = path;
  const Cycle mirrored = length + problem.kind_of(to).occupancy - problem.kind_of(from).occupancy;
  if (mirrored >= 0) return edges.push_back({to, from, mirrored});
  if (!extend) return;
  for (const Arc& arc : problem.graph.successors(to)) {
    add_mirrored(problem, {from, arc.node, length + arc.latency}, false, edges);
  }
  for (const Arc& arc : problem.graph.predecessors(from)) {
    add_mirrored(problem, {arc.node, to, length + arc.latency}, false, edges);
  }
}

}  // namespace

Mirror::Mirror(const Refined& refined)
    : problem_(refined.problem),
      lag_(std::ranges::max(problem_.kinds, {}, &Kind::occupancy).occupancy) {
  const Problem& block = refined.problem;
  const Index start = block.size();
  std::vector<Edge> edges;
  for (Index i = 0; i < block.size(); ++i) {
    // A node that issues t cycles before the block's exit starts in cycle lag + t - held.
    const Cycle held = block.kind_of(i).occupancy - 1;
    problem_.nodes[i].pinned = false;
    problem_.nodes[i].release = lag_ + refined.tails.to_last_exit()[i] - held;
    edges.push_back({i, start, held + refined.heads[i]});
    for (const Arc& arc : block.graph.successors(i)) {
      add_mirrored(block, {i, arc.node, arc.latency}, true, edges);
    }
  }
  for (Kind& kind : problem_.kinds) {
    if (kind.occupancy == 1) continue;
    problem_.reservations[kind.first_reservation] = {kind.unit, 0, kind.occupancy, 1};
    kind.reservation_count = 1;
  }
  problem_.kinds.push_back({kNoUnit, 1, false, 0, 0});
  problem_.nodes.push_back(
      {.kind = count_of(problem_.kinds) - 1, .latency = 0, .release = 1, .pinned = false});
  problem_.instruction_count = start;
  problem_.graph = Graph(start + 1, edges);
  problem_.exits = {{start, 1}};
  problem_.from = 1;
  problem_.has_pins = false;
}

std::vector<Cycle> Mirror::suggestion(const Schedule& mirrored) const {
  std::vector<Cycle> cycles(problem_.instruction_count);
  for (Index i = 0; i < count_of(cycles); ++i) {
    cycles[i] = mirrored.back() - mirrored[i] - (problem_.kind_of(i).occupancy - 1);
  }
  return cycles;
}

}  // namespace supersched
