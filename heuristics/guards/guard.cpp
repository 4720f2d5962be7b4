#include "heuristics/guards/guard.hpp"

#include <algorithm>
#include <utility>

#include "bounds/greatest_delays.hpp"

namespace supersched {

Guard::Guard(const Problem& problem) : problem_(&problem) {
  if (problem.has(Rule::kRegisters)) registers_.emplace(problem);
  if (problem.has(Rule::kOptions)) options_.emplace(problem);
  if (!problem.has(Rule::kGreatestDelays)) return;
  std::vector<Edge> edges = problem.greatest_delays;
  for (Edge& edge : edges) edge.latency = edge.most;
  delays_ = Graph(problem.size(), edges);
  due_.assign(problem.size(), kNever);
  heads_.resize(problem.size());
}

void Guard::note(Index node, Cycle cycle) {
  if (options_ && problem_->is_real(node)) {
    const Issue issue{cycle, node};
    undecided_.insert(std::ranges::upper_bound(undecided_, issue), issue);
  }
  if (due_.empty()) return;
  due_[node] = kUnscheduled;  // Nothing is lower, so deadlines stop spreading here.
  for (const auto [target, most] : delays_.successors(node)) set_due(target, cycle + most);
}

void Guard::set_due(Index node, Cycle cycle) {
  for (std::vector<Issue> pending{{cycle, node}}; !pending.empty();) {
    const auto [due, i] = pending.back();
    pending.pop_back();
    if (std::max(due, 1) >= due_[i]) continue;
    due_[i] = std::max(due, 1);
    for (const Arc& arc : problem_->graph.predecessors(i))
      pending.push_back({due - arc.latency, arc.node});
  }
}

bool Guard::follow(const Schedule& cycles, Cycle now) {
  if (registers_) registers_->follow(cycles, now);
  if (std::exchange(now_, now) == now || !options_) return true;
  if (!finds_options(now - 1)) return false;
  options_->keep();
  std::erase_if(undecided_, [&](const Issue& issue) { return issue.cycle < now; });
  return true;
}

Cycle Guard::first_cycle(Index node, const Schedule& cycles) {
  if (due_.empty() || delays_.successors(node).empty() || is_due(node)) return now_;
  if (std::exchange(heads_cycle_, now_) != now_) {
    for (const Index i : problem_->graph.order()) {
      const Cycle first =
          cycles[i] != kUnscheduled ? cycles[i] : std::max(now_, problem_->nodes[i].release);
      heads_[i] = problem_->graph.earliest_after(i, heads_, first);
    }
    if (!raise_by_greatest_delays(*problem_, heads_)) std::ranges::fill(heads_, kNever);
  }
  return heads_[node];
}

/// It looks at the undecided nodes up to that cycle, and at one more in it.
bool Guard::finds_options(Cycle last_cycle, Index added) {
  constexpr std::uint64_t kMostSteps = 1000;
  std::vector<Issue> issues(undecided_.begin(),
                            std::ranges::upper_bound(undecided_, last_cycle, {}, &Issue::cycle));
  if (added != kNoNode) issues.push_back({last_cycle, added});
  Budget budget({.seconds = kNoTimeLimit, .work = kMostSteps});
  return options_->find(issues, budget);
}

bool Guard::admits(Index node) {
  return (!registers_ || registers_->admits(node)) &&
         (!options_ || !problem_->is_real(node) || finds_options(now_, node));
}

}  // namespace supersched
