#include "search/ranked_problem.hpp"

#include <algorithm>

#include "bounds/urgency.hpp"
#include "models/problem_builder.hpp"

namespace supersched {
namespace {

/// Sorting one exit's work takes about this many ticks for each node.
constexpr std::uint64_t kTicksToListANode = 30;

Problem renumbered(const Problem& original, std::span<const Index> order) {
  ProblemBuilder builder(original);
  for (const Index i : order) builder.copy(i);
  builder.copy_edges();
  std::vector<Exit> exits = original.exits;
  for (Exit& exit : exits) exit.node = builder.copy_of(exit.node);
  return builder.finish(std::move(exits));
}

}  // namespace

RankedProblem::RankedProblem(const BoundedProblem& bounded, Budget& budget)
    : original_(by_urgency(bounded)),
      rank_(places_in(original_)),
      problem_(renumbered(bounded.problem, original_)),
      tails_(bounded.tails),
      weight_from_(exit_count() + 1),
      paths_(problem_.graph) {
  for (Index k = exit_count() - 1; k >= 0; --k) {
    weight_from_[k] = weight_from_[k + 1] + problem_.exits[k].weight;
  }
  for (Index k = 0; k < exit_count(); ++k) {
    for (Index i = 0; i < size(); ++i)
      tails_.to_exit(k)[i] = bounded.tails.to_exit(k)[original_[i]];
  }
  list_work(budget);
}

void RankedProblem::raise_tail(Index node, Cycle tail, Budget& budget) {
  const std::span<Cycle> tails = tails_.to_exit(exit_count() - 1);
  tails[node] = tail;
  problem_.graph.raise_backwards(tails);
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
    budget.charge(kTicksToListANode * size());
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

}  // namespace supersched
