#include "heuristics/learned/features/graph_facts.hpp"

#include <algorithm>
#include <tuple>

#include "heuristics/dhasy_priority.hpp"

namespace supersched {
namespace {

constexpr Index kRootNode = -1;

/// Beyond this many exits ahead, and before the last, a resource-based distance is that to the
/// previous exit plus the path between them. A sweep for each would take cubic time.
constexpr Index kExitsSwept = 16;

Graph plain_graph(const Problem& problem) {
  std::vector<Edge> edges;
  edges.reserve(problem.graph.edge_count());
  for (Index i = 0; i < problem.instruction_count; ++i) {
    for (const Arc& arc : problem.graph.successors(i)) {
      if (arc.node < problem.instruction_count) edges.push_back({i, arc.node, arc.latency});
    }
  }
  std::ranges::sort(edges, {}, [](const Edge& e) { return std::tuple(e.from, e.to, -e.latency); });
  const auto repeats =
      std::ranges::unique(edges, {}, [](const Edge& e) { return std::pair(e.from, e.to); });
  edges.erase(repeats.begin(), repeats.end());
  return {problem.size(), edges};
}

}  // namespace

double total_latency(std::span<const Arc> arcs) {
  double sum = 0;
  for (const Arc& arc : arcs) sum += arc.latency;
  return sum;
}

GraphFacts::GraphFacts(const Problem& problem)
    : problem_(&problem),
      graph_(plain_graph(problem)),
      earliest_(problem.size(), 1),
      tails_(problem),
      arcs_from_root_(problem.size()),
      arcs_to_leaf_(problem.size()),
      paths_(problem.size() + 1) {
  for (const Exit& exit : problem.exits) total_weight_ += static_cast<double>(exit.weight);
  for (Index i = 0; i < problem.instruction_count; ++i) {
    std::vector<Index>& units = units_[static_cast<std::size_t>(problem.nodes[i].type)];
    const Index unit = problem.kind_of(i).unit;
    if (unit != kNoUnit && std::ranges::count(units, unit) == 0) units.push_back(unit);
  }
  const std::span<const Index> order = problem.graph.order();
  for (const Index i : order) {
    for (const Arc& arc : problem.graph.predecessors(i)) {
      arcs_from_root_[i] = std::max(arcs_from_root_[i], arcs_from_root_[arc.node] + 1);
    }
  }
  for (auto i = order.rbegin(); i != order.rend(); ++i) {
    for (const Arc& arc : problem.graph.successors(*i)) {
      arcs_to_leaf_[*i] = std::max(arcs_to_leaf_[*i], arcs_to_leaf_[arc.node] + 1);
    }
  }
  problem.graph.raise_forwards(earliest_);
  dhasy_ = dhasy_priorities(problem, earliest_, tails_);
}

const ExitPaths& GraphFacts::paths_from(Index node) {
  std::optional<ExitPaths>& known = paths_[node];
  if (!known) {
    std::vector<Cycle> heads(problem_->size(), kNoPath);
    heads[node] = 0;
    const std::span<const Index> order = problem_->graph.order();
    known = find_paths({std::ranges::find(order, node), order.end()}, std::move(heads), node);
  }
  return *known;
}

const ExitPaths& GraphFacts::paths_from_root() {
  std::optional<ExitPaths>& known = paths_.back();
  if (!known) known = find_paths(problem_->graph.order(), earliest_, kRootNode);
  return *known;
}

ExitPaths GraphFacts::find_paths(std::span<const Index> order, std::vector<Cycle> heads,
                                 Index source) const {
  std::vector<Cycle> arcs(problem_->size());
  std::vector<Index> descendants;
  descendants.reserve(order.size());
  for (const Index i : order) {
    if (heads[i] < 0) continue;
    if (i != source && i < problem_->instruction_count) descendants.push_back(i);
    for (const Arc& arc : problem_->graph.successors(i)) {
      heads[arc.node] = std::max(heads[arc.node], heads[i] + arc.latency);
      arcs[arc.node] = std::max(arcs[arc.node], arcs[i] + 1);
    }
  }
  ExitPaths paths{count_of(descendants)};
  for (Index k = 0; k < count_of(problem_->exits); ++k) {
    const Index exit = problem_->exits[k].node;
    if (heads[exit] < 0) continue;
    const std::span<const Cycle> tails = tails_.to_exit(k);
    Cycle resource = 0;
    if (count_of(paths.exits) < kExitsSwept || exit == problem_->last_exit()) {
      const auto end = std::ranges::find(descendants, exit);
      resource = resource_distance(
          *problem_, {descendants.begin(), end == descendants.end() ? end : end + 1}, heads, tails);
    } else {
      const ExitPath& previous = paths.exits.back();
      resource = std::max(0, previous.resource + tails[problem_->exits[previous.exit].node]);
    }
    paths.exits.push_back({k, heads[exit], arcs[exit], resource});
  }
  return paths;
}

}  // namespace supersched
