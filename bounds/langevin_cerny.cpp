#include "bounds/langevin_cerny.hpp"

#include <algorithm>

#include "bounds/node_set.hpp"
#include "bounds/rim_jain.hpp"
#include "models/slice.hpp"

namespace supersched {
namespace {

/// About a tenth of a second. On a huge block, more would only keep everything else waiting.
constexpr std::uint64_t kMostTicks = 60'000'000;

/// One pass over `order`, in which `earlier(node)` gives the arcs to nodes already passed.
/// Nodes with a negative head take no part. In a tree, only those on the path to `exit` take up
/// resources, or with no exit those on the path to the node being bounded.
template <class Earlier, class Add>
void raise_heads(const Problem& problem, std::span<const Index> order, std::span<Cycle> heads,
                 Index exit, Earlier earlier, Add add, Slice slice) {
  if (!kLangevinCerny.applies_to(problem)) return;
  Budget& budget = slice.budget();
  RimJain relaxation(problem);
  std::vector<Cycle> distance(problem.size(), kNoPath);
  for (Index place = 0; place < count_of(order); ++place) {
    const Index target = order[place];
    if (heads[target] < 0) continue;
    Index inputs = 0;
    for (const Arc& arc : earlier(target)) {
      if (heads[arc.node] < 0) continue;
      heads[target] = std::max(heads[target], heads[arc.node] + arc.latency);
      inputs += arc.latency < problem.kind_of(arc.node).occupancy ? 2 : 1;
    }
    // After a single input that is clear of it, a node meets nothing that the input did not.
    if (inputs < 2 || slice.over()) continue;
    distance[target] = 0;
    for (Index k = place; k >= 0; --k) {
      const Index node = order[k];
      const Cycle tail = distance[node];
      if (tail < 0) continue;
      distance[node] = kNoPath;
      if (heads[node] < 0) continue;
      if (problem.on_path_to(node, exit == kNoNode ? target : exit)) {
        (relaxation.*add)(node, heads[node], tail);
      }
      for (const Arc& arc : earlier(node)) {
        distance[arc.node] = std::max(distance[arc.node], tail + arc.latency);
      }
      budget.charge(earlier(node).size());
    }
    heads[target] = std::max(heads[target], relaxation.bound());
    budget.charge(relaxation.take_ticks() + place / 4);
  }
}

}  // namespace

void raise_to_langevin_cerny(const Problem& problem, std::span<Cycle> heads, Budget& budget) {
  raise_heads(
      problem, problem.graph.order(), heads, kNoNode,
      [&](Index node) { return problem.graph.predecessors(node); }, &RimJain::add,
      Slice(budget).first(kMostTicks));
}

void raise_to_langevin_cerny(const Problem& problem, Tails& tails, Budget& budget) {
  const std::vector<Index> backwards(problem.graph.order().rbegin(), problem.graph.order().rend());
  const Slice slice = Slice(budget).first(kMostTicks);
  for (Index k = count_of(problem.exits) - 1; k >= 0 && !slice.over(); --k) {
    raise_heads(
        problem, backwards, tails.to_exit(k), problem.exits[k].node,
        [&](Index node) { return problem.graph.successors(node); }, &RimJain::add_mirrored, slice);
    budget.charge(problem.size());
  }
}

std::vector<Cycle> langevin_cerny_heads(const Problem& problem, Budget& budget) {
  std::vector<Cycle> heads = earliest_cycles(problem);
  raise_to_langevin_cerny(problem, heads, budget);
  return heads;
}

Tails langevin_cerny_tails(const Problem& problem, Budget& budget) {
  Tails tails(problem, Deadline(&budget));
  raise_to_langevin_cerny(problem, tails, budget);
  return tails;
}

}  // namespace supersched
