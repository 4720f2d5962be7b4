#include "compiler/loops.hpp"

#include <algorithm>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/depth_first_search.hpp>

namespace supersched {
namespace {

using FlowEdges = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;

/// A block's descendants in the search are those whose ranks lie in its own range.
struct RankRange {
  Index first = 0;
  Index end = 0;
};

struct BackEdgeFinder : boost::default_dfs_visitor {
  std::vector<BackEdge>* back_edges;
  std::vector<RankRange>* ranks;
  Index found = 0;

  void discover_vertex(std::size_t block, const FlowEdges&) { (*ranks)[block].first = found++; }
  void finish_vertex(std::size_t block, const FlowEdges&) const { (*ranks)[block].end = found; }
  void back_edge(FlowEdges::edge_descriptor edge, const FlowEdges& graph) const {
    back_edges->emplace_back(boost::source(edge, graph), boost::target(edge, graph));
  }
};

}  // namespace

Loops::Loops(const Function& function)
    : innermost(function.blocks.size(), kNoLoop), outer(innermost) {
  FlowEdges graph(function.blocks.size());
  for (Index b = 0; b < count_of(function.blocks); ++b) {
    for (const Successor& next : function.blocks[b].successors) {
      boost::add_edge(b, next.block, graph);
    }
  }
  std::vector<RankRange> ranks(function.blocks.size());
  boost::depth_first_search(graph, boost::visitor(BackEdgeFinder{{}, &back_edges, &ranks}));

  // Inner loops come first. Each takes what reaches its latch among its header's descendants.
  std::ranges::sort(back_edges, std::greater{}, [&](BackEdge e) { return ranks[e.second].first; });
  const Predecessors predecessors = find_predecessors(function);
  for (const auto& [latch, header] : back_edges) {
    innermost[header] = header;
    for (std::vector<Index> pending{latch}; !pending.empty();) {
      Index block = pending.back();
      pending.pop_back();
      if (ranks[block].first < ranks[header].first || ranks[block].first >= ranks[header].end) {
        continue;
      }
      if (innermost[block] != kNoLoop) block = innermost[block];
      while (outer[block] != kNoLoop) block = outer[block];
      if (block == header) continue;
      (innermost[block] == kNoLoop ? innermost : outer)[block] = header;
      pending.insert(pending.end(), predecessors[block].begin(), predecessors[block].end());
    }
  }
}

bool Loops::contains(Index header, Index block) const {
  Index loop = innermost[block];
  while (loop != kNoLoop && loop != header) loop = outer[loop];
  return loop != kNoLoop;
}

}  // namespace supersched
