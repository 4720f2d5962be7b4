#include "supersched/heuristics/list_state.hpp"

#include <algorithm>

namespace supersched {

ListState::ListState(const Problem& problem)
    : problem_(&problem),
      now_(problem.from),
      cycles_(problem.size(), kUnscheduled),
      progress_(problem.size()),
      resources_(problem) {
  available_.reserve(problem.size());
  for (Index i = 0; i < problem.size(); ++i) {
    progress_[i] = {problem.nodes[i].release, count_of(problem.graph.predecessors(i))};
    if (progress_[i].waiting == 0 && !problem.nodes[i].pinned) available_.push_back(i);
  }
  if (problem.has_pins) place_pins();
  find_ready();
}

void ListState::place_pins() {
  for (const Index i : problem_->graph.order()) {
    if (!problem_->nodes[i].pinned) continue;
    const Cycle cycle = problem_->nodes[i].release;
    stuck_ = stuck_ || progress_[i].earliest > cycle || !resources_.fits(i, cycle);
    if (stuck_) return;
    cycles_[i] = cycle;
    resources_.reserve(i, cycle);
    release_successors(i);
  }
}

void ListState::issue(Index node) {
  cycles_[node] = now_;
  resources_.reserve(node, now_);
  *std::ranges::find(available_, node) = available_.back();
  available_.pop_back();
  release_successors(node);
  find_ready();
}

void ListState::wait() {
  ++now_;
  find_ready();
}

void ListState::release_successors(Index node) {
  for (const Arc& arc : problem_->graph.successors(node)) {
    Progress& next = progress_[arc.node];
    next.earliest = std::max(next.earliest, cycles_[node] + arc.latency);
    if (--next.waiting == 0) make_available(arc.node);
  }
}

void ListState::make_available(Index node) {
  if (node >= problem_->instruction_count) {
    cycles_[node] = progress_[node].earliest;  // The artificial exit is nobody's decision.
  } else if (!problem_->nodes[node].pinned) {
    available_.push_back(node);
  }
}

bool ListState::too_late_for_a_pin(Index node) const {
  return std::ranges::any_of(problem_->graph.successors(node), [&](const Arc& arc) {
    const Node& next = problem_->nodes[arc.node];
    return next.pinned && now_ + arc.latency > next.release;
  });
}

void ListState::find_ready() {
  ready_count_ = 0;
  while (running()) {
    Cycle soonest = kNever;
    for (Index& node : available_) {
      const Cycle earliest = progress_[node].earliest;
      soonest = std::min(soonest, earliest);
      if (problem_->has_pins && too_late_for_a_pin(node)) {
        stuck_ = true;
      } else if (earliest <= now_ && resources_.fits(node, now_)) {
        std::swap(node, available_[ready_count_++]);
      }
    }
    if (ready_count_ > 0) return;
    now_ = std::max(now_ + 1, soonest);
  }
}

}  // namespace supersched
