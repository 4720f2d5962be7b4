#include "heuristics/dhasy_priority.hpp"

namespace supersched {

std::vector<Cost> dhasy_priorities(const Problem& problem, std::span<const Cycle> earliest,
                                   const Tails& tails) {
  std::vector<Cost> priorities(problem.size());
  for (Index k = 0; k < count_of(problem.exits); ++k) {
    const auto [exit, weight] = problem.exits[k];
    if (weight == 0) continue;
    const Cycle lead = earliest[problem.last_exit()] + 1 - earliest[exit];
    const std::span<const Cycle> to_exit = tails.to_exit(k);
    for (Index i = 0; i < problem.size(); ++i) {
      priorities[i] += Cost{weight} * (to_exit[i] < 0 ? 0 : lead + to_exit[i]);
    }
  }
  return priorities;
}

}  // namespace supersched
