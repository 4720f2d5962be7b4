#include "models/side_constraints.hpp"

#include "models/live_ranges.hpp"
#include "models/option_search.hpp"

namespace supersched {

Index side_constraint_breaker(const Problem& problem, std::span<const Cycle> cycles) {
  if (problem.has(Rule::kGreatestDelays)) {
    for (const Edge& edge : problem.greatest_delays) {
      if (cycles[edge.to] - cycles[edge.from] > edge.most) return edge.to;
    }
  }
  if (problem.has(Rule::kRegisters)) {
    if (const Index def = problem.values->first_overflow(cycles); def != kNoNode) return def;
  }
  if (!problem.has(Rule::kOptions)) return kNoNode;
  constexpr std::uint64_t kStepsPerNode = 200;
  Budget budget({.seconds = kNoTimeLimit, .work = kStepsPerNode * problem.size()});
  const std::vector<Issue> issues = issues_of(problem, cycles);
  OptionSearch search(problem);
  return search.find(issues, budget) ? kNoNode : issues[search.conflict().last].node;
}

Problem without_side_constraints(Problem problem) {
  problem.rules = problem.rules.without(kSideConstraints);
  return problem;
}

}  // namespace supersched
