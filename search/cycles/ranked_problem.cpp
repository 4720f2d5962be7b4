#include "search/cycles/ranked_problem.hpp"

#include <algorithm>

#include "bounds/urgency.hpp"

namespace supersched::cycles {
namespace {

Problem renumbered(const Problem& original, const std::vector<Index>& rank) {
  Problem problem = original;
  std::vector<Edge> edges;
  edges.reserve(original.graph.edge_count());
  for (Index i = 0; i < original.size(); ++i) {
    problem.nodes[rank[i]] = original.nodes[i];
    for (const Arc& arc : original.graph.successors(i)) {
      edges.push_back({rank[i], rank[arc.node], arc.latency});
    }
  }
  problem.graph = Graph(original.size(), edges);
  for (Exit& exit : problem.exits) exit.node = rank[exit.node];
  return problem;
}

}  // namespace

RankedProblem::RankedProblem(const Problem& original, std::span<const Cycle> heads,
                             const Tails& tails, Budget& budget)
    : original_(by_urgency(original, heads, tails)),
      rank_(places_in(original_)),
      problem_(renumbered(original, rank_)),
      tails_(tails),
      weight_from_(exit_count() + 1),
      closure_(size()),
      strictly_after_(size()) {
  for (Index i = size() - 1; i >= 0; --i) {
    include(closure_[i], i);
    for (const Arc& arc : problem_.graph.successors(i)) {
      unite(closure_[i], closure_[arc.node]);
      unite(strictly_after_[i], arc.latency > 0 ? closure_[arc.node] : strictly_after_[arc.node]);
    }
  }
  for (Index k = exit_count() - 1; k >= 0; --k) {
    weight_from_[k] = weight_from_[k + 1] + problem_.exits[k].weight;
  }
  for (Index k = 0; k < exit_count(); ++k) {
    for (Index i = 0; i < size(); ++i) tails_.to_exit(k)[i] = tails.to_exit(k)[original_[i]];
  }
  list_work(budget);
}

void RankedProblem::raise_tail(Index exit, Index node, Cycle tail, Budget& budget) {
  const std::span<Cycle> tails = tails_.to_exit(exit);
  tails[node] = tail;
  for (Index i = node; i >= 0; --i) {
    if (tails[i] < 0) continue;
    for (const Arc& arc : problem_.graph.predecessors(i)) {
      tails[arc.node] = std::max(tails[arc.node], tails[i] + arc.latency);
    }
  }
  list_work(budget);
}

bool RankedProblem::raise_end_waste(Index resource, EndWaste waste, Budget& budget) {
  if (waste.idle <= std::max(0, end_waste_[resource].idle)) return false;
  end_waste_[resource] = waste;
  list_work(budget);
  return true;
}

void RankedProblem::list_work(Budget& budget) {
  work_lists_.clear();
  work_lists_.reserve(problem_.exits.size() * problem_.capacity.size());
  first_list_.clear();
  for (Index k = 0; k < exit_count(); ++k) {
    first_list_.push_back(count_of(work_lists_));
    if (problem_.exits[k].weight == 0 || budget.exhausted()) continue;
    budget.charge(30 * static_cast<std::uint64_t>(size()));
    for (Index resource = 0; resource < problem_.resource_count(); ++resource) {
      if (std::ranges::count(problem_.reservations, resource, &Reservation::resource) == 0)
        continue;
      WorkList list(problem_, resource, tails_.to_exit(k),
                    k + 1 == exit_count() ? end_waste_[resource] : EndWaste{});
      if (!list.empty()) work_lists_.push_back(std::move(list));
    }
  }
  first_list_.push_back(count_of(work_lists_));
}

}  // namespace supersched::cycles
