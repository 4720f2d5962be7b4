#include "heuristics/list_state.hpp"

#include <algorithm>
#include <utility>

#include "models/unit_options.hpp"

namespace supersched {
namespace {

/// Off trees, the nodes of one kind all fit in a cycle or none does, so the table is asked once.
class FitByKind {
 public:
  FitByKind(const Problem& problem, const ResourceTable& resources, Cycle cycle)
      : problem_(&problem),
        resources_(&resources),
        cycle_(cycle),
        kinds_kept_(problem.has(Rule::kTree) ? 0 : 64) {}

  bool operator()(Index node) {
    const Index kind = problem_->nodes[node].kind;
    if (kind >= kinds_kept_) return ask_table(node);
    const std::uint64_t bit = std::uint64_t{1} << kind;
    if ((asked_ & bit) == 0) {
      asked_ |= bit;
      fitting_ |= ask_table(node) ? bit : 0;
    }
    return (fitting_ & bit) != 0;
  }

 private:
  [[nodiscard]] bool ask_table(Index node) const {
    return problem_->has(Rule::kPinsAhead) ? resources_->fits(node, cycle_)
                                           : resources_->fits_next(node, cycle_);
  }

  const Problem* problem_;
  const ResourceTable* resources_;
  Cycle cycle_;
  Index kinds_kept_;
  std::uint64_t asked_ = 0;
  std::uint64_t fitting_ = 0;
};

}  // namespace

ListState::ListState(const Problem& problem, bool with_guard)
    : problem_(&problem),
      now_(problem.from),
      cycles_(problem.size(), kUnscheduled),
      progress_(problem.size()),
      resources_(problem) {
  if (with_guard) guard_.emplace(problem);
  available_.reserve(problem.size());
  for (Index i = 0; i < problem.size(); ++i) {
    progress_[i] = {problem.nodes[i].release, count_of(problem.graph.predecessors(i))};
    if (progress_[i].waiting == 0 && !problem.nodes[i].pinned) available_.push_back(i);
  }
  if (problem.pipeline) {
    start_pipeline();
  } else if (problem.has(Rule::kPins)) {
    place_pins();
  }
  find_ready();
}

void ListState::start_pipeline() {
  pipeline_.emplace(*problem_->pipeline);
  available_.clear();
  // An instruction that would issue before `from` is passed over, and not held back.
  for (Progress& progress : progress_) progress.earliest = 1;
  for (Index i = 0; i < problem_->size(); ++i) {
    if (problem_->graph.predecessors(i).empty()) make_available(i);
  }
  for (const Index i : problem_->pinned_order) {
    now_ = pipeline_->first_cycle(timing_of(*problem_, i), earliest(i));
    stuck_ = progress_[i].waiting > 0 || now_ != problem_->nodes[i].release ||
             (!order_.empty() && !may_follow(*problem_, order_.back(), i));
    if (stuck_) return;
    take(i);
  }
  now_ = problem_->from;
}

Cycle ListState::operands_ready(Index node) const {
  Cycle ready = 1;
  for (const auto [before, latency] : problem_->graph.predecessors(node)) {
    if (cycles_[before] != kUnscheduled) ready = std::max(ready, cycles_[before] + latency);
  }
  return ready;
}

Partial ListState::partial() const {
  Partial partial{now_, cycles_, order_};
  for (Index i = 0; pipeline_ && i < problem_->size(); ++i) {
    if (!problem_->is_real(i)) partial.cycles[i] = kUnscheduled;
  }
  return partial;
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

void ListState::take(Index node) {
  cycles_[node] = now_;
  resources_.reserve(node, now_);
  if (pipeline_) {
    pipeline_->issue(timing_of(*problem_, node), now_);
    order_.push_back(node);
  }
  release_successors(node);
}

void ListState::issue(Index node) {
  *std::ranges::find(available_, node) = available_.back();
  available_.pop_back();
  take(node);
  find_ready();
}

void ListState::wait() {
  if (!can_wait()) return issue(std::ranges::min(ready()));
  ++now_;
  find_ready();
}

void ListState::release_successors(Index node) {
  if (guard_) guard_->note(node, cycles_[node]);
  for (const Arc& arc : problem_->graph.successors(node)) {
    Progress& next = progress_[arc.node];
    next.earliest = std::max(next.earliest, cycles_[node] + arc.latency);
    if (--next.waiting == 0) make_available(arc.node);
  }
}

void ListState::make_available(Index node) {
  if (node >= problem_->instruction_count || (pipeline_ && !problem_->is_real(node))) {
    cycles_[node] = progress_[node].earliest;  // It is nobody's decision.
    release_successors(node);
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

/// kUnscheduled if a join forbids it.
Cycle ListState::cycle_if_next(Index node) const {
  if (!order_.empty() && !may_follow(*problem_, order_.back(), node)) return kUnscheduled;
  return pipeline_->first_cycle(timing_of(*problem_, node), earliest(node));
}

void ListState::find_ready_in_pipeline() {
  Cycle soonest = kNever;
  Cycle latest = 0;
  for (Index& node : available_) {
    const Cycle cycle = cycle_if_next(node);
    latest = std::max(latest, cycle);
    if (cycle < now_ || cycle > soonest) continue;
    if (std::exchange(soonest, cycle) > cycle) ready_count_ = 0;
    std::swap(node, available_[ready_count_++]);
  }
  stuck_ = ready_count_ == 0;
  can_wait_ = latest > soonest;
  if (!stuck_) now_ = soonest;
}

Cycle ListState::next_change() const {
  Cycle next = kNever;
  const auto consider = [&](Cycle cycle) { next = cycle > now_ ? std::min(next, cycle) : next; };
  for (const Index node : available_) consider(earliest(node));
  for (Index i = 0; i < problem_->size(); ++i) {
    if (cycles_[i] == kUnscheduled || cycles_[i] + problem_->kind_of(i).occupancy <= now_) continue;
    consider(cycles_[i] + 1);
    consider(cycles_[i] + problem_->kind_of(i).occupancy);
    if (!problem_->options || !problem_->is_real(i)) continue;
    for (const auto& option : problem_->options->by_kind[problem_->nodes[i].kind].options) {
      for (const UnitUse& use : option.uses) consider(cycles_[i] + use.cycles);
    }
  }
  return next;
}

void ListState::find_ready_under_guard() {
  while (running()) {
    stuck_ = !guard_->follow(cycles_, now_);
    if (stuck_) return;
    Cycle released = kNever;
    FitByKind fits(*problem_, resources_, now_);
    for (Index& node : available_) {
      if (problem_->has(Rule::kPins) && too_late_for_a_pin(node)) stuck_ = true;
      if (earliest(node) > now_) continue;
      if (const Cycle first = guard_->first_cycle(node, cycles_); first > now_) {
        released = std::min(released, first);
      } else if (fits(node) && guard_->admits(node)) {
        std::swap(node, available_[ready_count_++]);
      }
    }
    if (ready_count_ > 0) {
      const std::span<Index> admitted = std::span(available_).first(ready_count_);
      const auto others =
          std::ranges::partition(admitted, [&](Index i) { return guard_->is_due(i); });
      if (others.size() < admitted.size()) ready_count_ -= others.size();
      can_wait_ = others.size() == admitted.size();
      return;
    }
    // With nothing in flight, every later cycle would look the same.
    const Cycle change = next_change();
    stuck_ = stuck_ || change == kNever;
    now_ = std::min(released, change);
  }
}

void ListState::find_ready() {
  ready_count_ = 0;
  if (pipeline_ && running()) return find_ready_in_pipeline();
  if (guard_) return find_ready_under_guard();
  for (const Cycle start = now_; running();) {
    Cycle soonest = kNever;
    std::size_t ready_count = 0;
    FitByKind fits(*problem_, resources_, now_);
    for (Index& node : available_) {
      const Cycle earliest = progress_[node].earliest;
      soonest = std::min(soonest, earliest);
      if (problem_->has(Rule::kPins) && too_late_for_a_pin(node)) stuck_ = true;
      // Whether a node is ready is hard to predict, so this partition does not branch on it.
      const bool ready = earliest <= now_ && fits(node);
      std::swap(node, available_[ready_count]);
      ready_count += ready ? 1 : 0;
    }
    ready_count_ = ready_count;
    if (ready_count_ > 0) return;
    // A whole empty cycle that is not the latencies' fault means that a unit is held.
    const bool held = now_ > start && soonest <= now_;
    now_ = held ? next_change() : std::max(now_ + 1, soonest);
  }
}

}  // namespace supersched
