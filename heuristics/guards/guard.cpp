#include "heuristics/guards/guard.hpp"

#include <algorithm>
#include <utility>

#include "bounds/greatest_delays.hpp"

namespace supersched {

Guard::Guard(const Problem& problem) : problem_(&problem) {
  if (problem.has(Rule::kRegisters)) registers_.emplace(problem);
  if (problem.has(Rule::kOptions)) options_.emplace(problem);
}

bool Guard::follow(const Schedule& cycles, Cycle now) {
  const Cycle before = std::exchange(now_, now);
  if (registers_) registers_->follow(cycles, now);
  return (!options_ || follow_options(cycles, before)) &&
         (!problem_->has(Rule::kGreatestDelays) || follow_delays(cycles));
}

bool Guard::follow_delays(const Schedule& cycles) {
  const Graph& graph = problem_->graph;
  const auto has_cycle = [&](Index i) { return cycles[i] != kUnscheduled; };
  heads_.resize(cycles.size());
  for (const Index i : graph.order()) {
    const Cycle first = has_cycle(i) ? cycles[i] : std::max(now_, problem_->nodes[i].release);
    heads_[i] = graph.earliest_after(i, heads_, first);
  }
  if (!raise_by_greatest_delays(*problem_, heads_)) return false;
  due_.assign(cycles.size(), kNever);
  for (const Edge& edge : problem_->greatest_delays) {
    if (!has_cycle(edge.from)) continue;
    if (heads_[edge.from] > cycles[edge.from]) return false;
    due_[edge.to] = std::min(due_[edge.to], cycles[edge.from] + edge.most);
  }
  graph.lower_backwards(due_);
  return true;
}

bool Guard::finds_options() {
  constexpr std::uint64_t kMostSteps = 1000;
  Budget budget({.seconds = kNoTimeLimit, .work = kMostSteps});
  return options_->find(open_, budget);
}

bool Guard::follow_options(const Schedule& cycles, Cycle before) {
  const auto open_cycles = [&](Cycle first, Cycle last) {
    open_.clear();
    for (Index i = 0; i < problem_->instruction_count; ++i) {
      if (cycles[i] >= std::max(first, 1) && cycles[i] <= last && problem_->is_real(i))
        open_.push_back({cycles[i], i});
    }
    std::ranges::sort(open_);
  };
  if (before < now_) {
    open_cycles(before, now_ - 1);
    if (!finds_options()) return false;
    options_->keep();
  }
  open_cycles(now_, now_);
  return true;
}

bool Guard::admits(Index node) {
  if (registers_ && !registers_->admits(node)) return false;
  if (!options_ || !problem_->is_real(node)) return true;
  open_.push_back({now_, node});
  const bool found = finds_options();
  open_.pop_back();
  return found;
}

}  // namespace supersched
