#include "search/orders/prefix_bound.hpp"

#include <algorithm>

namespace supersched::pipeline {
namespace {

/// What is taken of a resource in the present cycle, or of a single unit from now on.
Backlog backlog_of(const Prefix& prefix, const Pipeline& rules, Index resource) {
  const PipelineState& state = prefix.state();
  if (resource == count_of(rules.resources)) {
    return {state.now() == prefix.now() ? rules.width - state.slots() : 0};
  }
  const auto free_from =
      state.free_from().subspan(rules.resources[resource].first, rules.resources[resource].count);
  const Cycle all_held = std::max(free_from.front(), prefix.now());
  const auto held = std::ranges::count_if(free_from, [&](Cycle c) { return c > all_held; });
  return {(all_held - prefix.now()) * count_of(free_from) + static_cast<int>(held)};
}

}  // namespace

PrefixBound::PrefixBound(const Facts& facts) : facts_(&facts), exit_cycles_(facts.problem.size()) {}

Cycle PrefixBound::exit_cycle(const Prefix& prefix, Index exit, Cycle known,
                              std::uint64_t& ticks) const {
  const cycles::RankedProblem& ranked = facts_->ranked;
  const std::span<const Cycle> tails = ranked.tails(exit);
  for (const Move& move : prefix.moves()) known = std::max(known, move.cycle + tails[move.node]);
  for (const Index i : prefix.delayed()) known = std::max(known, prefix.release(i) + tails[i]);
  ticks += 2 + (prefix.moves().size() + prefix.delayed().size()) / 2;
  Cycle distance = known - prefix.now();
  for (Index k = ranked.first_list(exit); k < ranked.first_list(exit + 1); ++k) {
    const WorkList& list = ranked.work_lists()[k];
    distance = list.distance(0, prefix.remaining(),
                             backlog_of(prefix, *facts_->problem.pipeline, list.resource()),
                             distance, ticks);
  }
  return prefix.now() + distance;
}

Cost PrefixBound::compute(const Prefix& prefix, std::uint64_t& ticks) {
  const std::vector<Exit>& exits = facts_->problem.exits;
  Cost cost = 0;
  Cycle cycle = prefix.now();
  for (Index k = prefix.open_exit(); k < count_of(exits); ++k) {
    if (k > prefix.open_exit()) cycle += facts_->ranked.tails(k)[exits[k - 1].node];
    cycle = exit_cycles_[exits[k].node] = exit_cycle(prefix, k, cycle, ticks);
    cost += Cost{exits[k].weight} * cycle;
  }
  return cost;
}

}  // namespace supersched::pipeline
