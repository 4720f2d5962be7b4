// Russell, algorithm 3.3: the longest critical path to the sink, then the longest execution time
// (occupancy), the most children, the most parents, and the fewest edges from the root.
#include <tuple>

#include "bounds/critical_path.hpp"
#include "heuristics/priorities/priorities.hpp"

namespace supersched {
namespace {

struct Relatives {
  Index children = 0;
  Index parents = 0;
  Index depth = 0;
};

std::vector<Relatives> count_relatives(const Graph& graph) {
  std::vector<Relatives> relatives(graph.size());
  std::vector<Index> last_parent(graph.size(), -1);  // Edges may repeat.
  for (const Index parent : graph.order()) {
    for (const Arc& arc : graph.successors(parent)) {
      if (std::exchange(last_parent[arc.node], parent) == parent) continue;
      Relatives& child = relatives[arc.node];
      ++relatives[parent].children;
      ++child.parents;
      child.depth = std::max(child.depth, relatives[parent].depth + 1);
    }
  }
  return relatives;
}

}  // namespace

Chooser shieh_papachristou_chooser(const Problem& problem) {
  return choose_greatest([tails = Tails(problem), relatives = count_relatives(problem.graph)](
                             const ListState& state, Index node) {
    const auto [children, parents, depth] = relatives[node];
    return std::tuple(tails.to_last_exit()[node], state.problem().kind_of(node).occupancy, children,
                      parents, -depth);
  });
}

}  // namespace supersched
