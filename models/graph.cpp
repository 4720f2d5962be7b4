#include "models/graph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <boost/graph/topological_sort.hpp>
#include <fmt/format.h>

#include "models/input_error.hpp"
#include "models/scratch.hpp"

namespace supersched {
namespace {

using BoostGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;

BoostGraph boost_graph(Index size, std::span<const Edge> edges) {
  BoostGraph graph(size);
  for (const Edge& edge : edges) boost::add_edge(edge.from, edge.to, graph);
  return graph;
}

bool all_run_forward(std::span<const Edge> edges) {
  return std::ranges::all_of(edges, [](const Edge& edge) { return edge.from < edge.to; });
}

/// Throws at the first edge that leads back into the path of a depth-first search.
class CycleReporter : public boost::default_dfs_visitor {
 public:
  explicit CycleReporter(const Block& block) : block_(&block) {}

  void discover_vertex(std::size_t node, const BoostGraph& /*graph*/) {
    path_.push_back(static_cast<Index>(node));
  }
  void finish_vertex(std::size_t /*node*/, const BoostGraph& /*graph*/) { path_.pop_back(); }
  void back_edge(BoostGraph::edge_descriptor edge, const BoostGraph& graph) const {
    const auto first = static_cast<Index>(boost::target(edge, graph));
    std::vector<Index> cycle(std::ranges::find(path_, first), path_.end());
    cycle.push_back(first);
    throw InputError(fmt::format("the edges form a cycle through instructions {}{}",
                                 fmt::join(cycle, " -> "),
                                 is_written(cycle) ? "" : implied_rule()));
  }

 private:
  [[nodiscard]] std::string implied_rule() const {
    return fmt::format(
        " ({}{})", block_->values.empty() ? "" : "a value's uses follow its def, ",
        block_->nodes.empty()
            ? "exits issue in order, and nothing issues after the last"
            : "nothing issues after its node's end, and no node ends before its parent");
  }

  [[nodiscard]] bool is_written(const std::vector<Index>& cycle) const {
    std::vector<Index> next(block_->instructions.size(), -1);
    for (std::size_t k = 0; k + 1 < cycle.size(); ++k) next[cycle[k]] = cycle[k + 1];
    for (const Edge& edge : block_->edges) {
      if (next[edge.from] == edge.to) next[edge.from] = -1;
    }
    return std::ranges::max(next) < 0;
  }

  const Block* block_;
  std::vector<Index> path_;
};

/// Nearly every use has an edge from its def already, and gets no second one.
void add_value_edges(const Block& block, std::vector<Edge>& edges) {
  Scratch<Index> last_from(block.instructions.size(), -1);  // Each source's edges form a list.
  Scratch<Index> previous(block.edges.size());
  for (Index k = 0; k < count_of(block.edges); ++k)
    previous[k] = std::exchange(last_from[block.edges[k].from], k);
  Scratch<Index> follows(block.instructions.size(), kNoNode);
  Index def = kNoNode;
  for (const Value& value : block.values) {
    if (!value.def) continue;
    if (std::exchange(def, *value.def) != *value.def) {
      for (Index k = last_from[def]; k >= 0; k = previous[k]) follows[block.edges[k].to] = def;
    }
    for (const Index use : value.uses) {
      if (use != def && std::exchange(follows[use], def) != def) edges.push_back({def, use, 0});
    }
  }
}

void add_tree_edges(const Block& block, std::vector<Edge>& edges) {
  const auto node_of = [&](Index i) { return block.instructions[i].node; };
  std::vector<char> reaches_end(block.instructions.size());
  for (const Edge& edge : block.edges) {
    if (node_of(edge.from) == node_of(edge.to)) reaches_end[edge.from] = 1;
  }
  for (const auto& [parent, end] : block.nodes) {
    reaches_end[end] = 1;
    if (parent) edges.push_back({block.nodes[*parent].end, end, 0});
  }
  for (Index i = 0; i < count_of(block.instructions); ++i) {
    if (reaches_end[i] == 0) edges.push_back({i, block.nodes[node_of(i)].end, 0});
  }
}

}  // namespace

Graph::Graph(Index size, std::span<const Edge> edges)
    : size_(size), first_(3 * static_cast<std::size_t>(size) + 2), arcs_(2 * edges.size()) {
  // A counting sort: each row's entry counts up from its start to the next row's.
  for (const Edge& edge : edges) {
    ++first_[edge.from + 2];
    ++first_[size + edge.to + 2];
  }
  std::partial_sum(first_.begin(), first_.end() - size, first_.begin());
  for (const Edge& edge : edges) {
    arcs_[first_[edge.from + 1]++] = {edge.to, edge.latency};
    arcs_[first_[size + edge.to + 1]++] = {edge.from, edge.latency};
  }
  if (all_run_forward(edges)) {
    std::iota(first_.end() - size, first_.end(), 0);
  } else {
    BoostGraph graph = boost_graph(size, edges);
    boost::topological_sort(graph, first_.rbegin());
  }
}

std::vector<Edge> edges_with_implied(const Block& block, std::span<const Exit> exits) {
  const Index size = count_of(block.instructions);
  std::vector<Edge> edges;
  edges.reserve(block.edges.size() + size);
  edges.assign(block.edges.begin(), block.edges.end());
  if (!block.values.empty()) add_value_edges(block, edges);
  if (!block.nodes.empty()) add_tree_edges(block, edges);
  if (exits.empty() || !block.nodes.empty()) return edges;
  for (std::size_t k = 1; k < exits.size(); ++k) {
    edges.push_back({exits[k - 1].node, exits[k].node, 0});
  }
  const Index last = exits.back().node;
  Scratch<char> reaches_last(size);
  reaches_last[last] = 1;
  for (const Edge& edge : edges) reaches_last[edge.from] = 1;
  for (Index i = 0; i < size; ++i) {
    if (reaches_last[i] == 0) edges.push_back({i, last, 0});
  }
  return edges;
}

void require_acyclic(const Block& block) {
  const std::vector<Edge> edges = edges_with_implied(block, exits_of(block));
  if (all_run_forward(edges)) return;
  boost::depth_first_search(boost_graph(count_of(block.instructions), edges),
                            boost::visitor(CycleReporter(block)));
}

}  // namespace supersched
