#include "cp/filters/free_options.hpp"

#include <algorithm>

namespace supersched::cp {

FreeOptions::FreeOptions(const Problem& problem, const Slice* const& slice)
    : Filter("options", first_nodes(problem.instruction_count)),
      problem_(&problem),
      slice_(&slice),
      search_(problem) {}

bool FreeOptions::narrow(std::span<Window> windows, std::uint64_t& /*ticks*/) {
  Schedule decided(nodes.size(), kUnscheduled);
  for (const Index i : nodes) {
    if (windows[i].first == windows[i].last) decided[i] = windows[i].first;
  }
  std::vector<Issue> issues = issues_of(*problem_, decided);
  if (fitted_ && issues == issues_) return true;
  issues_ = std::move(issues);
  return fitted_ = search_.find(issues_, (*slice_)->budget());
}

/// Leaves out each instruction in turn, if the others have no options without it either.
void FreeOptions::explain(std::optional<Literal> /*literal*/, const Bounds& /*bounds*/,
                          std::vector<Literal>& reasons, std::uint64_t& /*ticks*/) {
  Budget& budget = (*slice_)->budget();
  const auto [first, last] = search_.conflict();
  std::vector<Issue> conflict(issues_.begin() + first, issues_.begin() + last + 1);
  for (Index k = count_of(conflict) - 2; k >= 0 && !budget.exhausted(); --k) {
    const Issue left_out = conflict[k];
    conflict.erase(conflict.begin() + k);
    if (search_.find(conflict, budget)) conflict.insert(conflict.begin() + k, left_out);
  }
  for (const auto [cycle, node] : conflict)
    reasons.insert(reasons.end(), {at_least(node, cycle), at_most(node, cycle)});
}

}  // namespace supersched::cp
