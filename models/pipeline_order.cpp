#include "models/pipeline_order.hpp"

#include <algorithm>
#include <utility>

namespace supersched {
namespace {

/// Orders each cycle's instructions. Their order can change whose turn it is in a group much later,
/// so it keeps every distinct state that the cycles so far can end in.
class OrderFinder {
 public:
  OrderFinder(const Problem& problem, std::span<const Cycle> cycles)
      : problem_(problem), cycles_(cycles), issued_(problem.size()) {}

  std::optional<std::vector<Index>> run() {
    std::vector<Index> by_cycle;
    for (Index i = 0; i < problem_.instruction_count; ++i) {
      if (problem_.is_real(i)) by_cycle.push_back(i);
    }
    std::ranges::stable_sort(by_cycle, {}, [&](Index i) { return cycles_[i]; });
    ends_.push_back({PipelineState(*problem_.pipeline), kStart});
    for (auto first = by_cycle.begin(); first != by_cycle.end() && !ends_.empty();) {
      const auto last = std::find_if(first, by_cycle.end(),
                                     [&](Index i) { return cycles_[i] != cycles_[*first]; });
      group_ = {first, last};
      for (const End& end : std::exchange(ends_, {})) extend(end, first - by_cycle.begin(), 0);
      for (; first != last; ++first) issued_[*first] = 1;
    }
    if (ends_.empty()) return std::nullopt;
    std::vector<Index> order;
    for (Index s = ends_.front().step; s != kStart; s = steps_[s].previous) {
      order.push_back(steps_[s].node);
    }
    std::ranges::reverse(order);
    return order;
  }

 private:
  static constexpr Index kStart = -1;

  struct Step {
    Index node;
    Index previous;
  };
  struct End {
    PipelineState state;
    Index step;
  };

  [[nodiscard]] bool can_come_next(const End& end, std::size_t place, Index node) const {
    const std::vector<Index>& pinned = problem_.pinned_order;
    return issued_[node] == 0 && (place >= pinned.size() || pinned[place] == node) &&
           (end.step == kStart || may_follow(problem_, steps_[end.step].node, node)) &&
           std::ranges::all_of(problem_.graph.predecessors(node),
                               [&](const Arc& arc) { return issued_[arc.node] != 0; }) &&
           end.state.first_cycle(timing_of(problem_, node),
                                 problem_.graph.earliest_after(node, cycles_, 1)) == cycles_[node];
  }

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the machine is wide.
  void extend(const End& end, std::size_t place, std::size_t placed) {
    if (placed == group_.size()) {
      const auto same = [&](const End& other) { return other.state.same_future(end.state); };
      if (std::ranges::none_of(ends_, same)) ends_.push_back(end);
      return;
    }
    for (const Index node : group_) {
      if (!can_come_next(end, place, node)) continue;
      End next{end.state, count_of(steps_)};
      steps_.push_back({node, end.step});
      next.state.issue(timing_of(problem_, node), cycles_[node]);
      issued_[node] = 1;
      extend(next, place + 1, placed + 1);
      issued_[node] = 0;
    }
  }

  const Problem& problem_;
  std::span<const Cycle> cycles_;
  std::vector<char> issued_;
  std::span<const Index> group_;  // The instructions of the cycle in hand.
  std::vector<Step> steps_;
  std::vector<End> ends_;
};

}  // namespace

PipelineRun::PipelineRun(const Problem& problem)
    : problem_(&problem), state_(*problem.pipeline), cycles_(problem.size(), kUnscheduled) {
  for (const Index node : problem.pinned_order) issue(node);
  if (!problem.pinned_order.empty()) place(problem.pinned_order.back());
}

void PipelineRun::issue(Index node) {
  cycles_[node] = problem_->graph.earliest_after(node, cycles_, 1);
  if (!problem_->is_real(node)) return;
  const Timing& timing = timing_of(*problem_, node);
  cycles_[node] = state_.first_cycle(timing, cycles_[node]);
  state_.issue(timing, cycles_[node]);
  valid_ = valid_ && cycles_[node] >= problem_->nodes[node].release;
}

bool PipelineRun::place(Index node) {
  for (; node != kNoNode; node = problem_->nodes[node].follower) {
    if (cycles_[node] == kUnscheduled) issue(node);
  }
  return valid_;
}

Schedule run_in_order(const Problem& problem, std::span<const Index> order) {
  PipelineRun run(problem);
  for (const Index node : order) {
    if (problem.is_real(node)) run.place(node);
  }
  for (const Index node : problem.graph.order()) run.place(node);
  return run.cycles();
}

std::optional<std::vector<Index>> pipeline_order(const Problem& problem,
                                                 std::span<const Cycle> cycles) {
  std::optional<std::vector<Index>> order = OrderFinder(problem, cycles).run();
  if (!order) return std::nullopt;
  for (const Index node : problem.graph.order()) {
    if (problem.is_real(node)) continue;
    if (cycles[node] != problem.graph.earliest_after(node, cycles, 1)) return std::nullopt;
    if (node < problem.instruction_count) order->push_back(node);
  }
  std::ranges::stable_sort(*order, {}, [&](Index i) { return cycles[i]; });
  return order;
}

}  // namespace supersched
