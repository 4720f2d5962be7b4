// The bound at a partial schedule: each open exit's first cycle, from the latencies in flight, the
// work that remains on each resource (bounds/remaining_work.hpp), and the exit before it.
#pragma once

#include <vector>

#include "models/limits.hpp"
#include "search/ranked_problem.hpp"

namespace supersched {

/// A `State` is a partial schedule of the ranked problem: a cycles::Frontier or an orders::Prefix.
template <class State>
class OpenExitBounds {
 public:
  explicit OpenExitBounds(const RankedProblem& ranked)
      : ranked_(&ranked), cycles_(ranked.exit_count()), by_list_(ranked.work_lists().size()) {}

  /// The least cost of the open exits.
  Cost compute(const State& state, std::uint64_t& ticks) {
    cost_ = 0;
    for (Index k = state.open_exit(); k < ranked_->exit_count(); ++k) {
      const Weight weight = ranked_->problem().exits[k].weight;
      cycles_[k] = implied_by_previous(state, k);
      if (weight > 0) cycles_[k] = first_cycle(state, k, cycles_[k], ticks);
      cost_ += Cost{weight} * cycles_[k];
    }
    return cost_;
  }

  /// Whether they cost `cost` or more. With only the last exit open this is quicker than
  /// compute(), since a scan may stop as soon as it cannot pass the last affordable cycle.
  bool at_least(const State& state, Cost cost, std::uint64_t& ticks) {
    const Index exit = state.open_exit();
    const Weight weight = ranked_->weight_from(exit);
    if (exit + 1 < ranked_->exit_count() || Cost{weight} * state.now() >= cost || weight == 0 ||
        cost >= Cost{weight} * limits::kSerialLength) {
      return compute(state, ticks) >= cost;
    }
    const auto last_affordable = static_cast<Cycle>((cost - 1) / weight);
    cycles_[exit] = first_cycle(state, exit, last_affordable, ticks);
    cost_ = Cost{weight} * cycles_[exit];
    return cycles_[exit] > last_affordable;
  }

  /// After compute(): the first cycle of an open exit.
  [[nodiscard]] Cycle cycle_of(Index exit) const { return cycles_[exit]; }

 protected:
  [[nodiscard]] Cycle implied_by_previous(const State& state, Index exit) const {
    if (exit == state.open_exit()) return state.now();
    return cycles_[exit - 1] + ranked_->tails(exit)[ranked_->problem().exits[exit - 1].node];
  }

  const RankedProblem* ranked_;
  std::vector<Cycle> cycles_;   // For each exit.
  std::vector<Cycle> by_list_;  // The distance that each work list gave, or 0 if it raised none.
  Cost cost_ = 0;

 private:
  Cycle first_cycle(const State& state, Index exit, Cycle known, std::uint64_t& ticks) {
    Cycle distance = state.after_latencies(ranked_->tails(exit), known, ticks) - state.now();
    for (Index k = ranked_->first_list(exit); k < ranked_->first_list(exit + 1); ++k) {
      const WorkList& list = ranked_->work_lists()[k];
      const Cycle before = distance;
      distance = list.distance(state.list_start(k), state.remaining(),
                               state.backlog(list.resource()), distance, ticks);
      by_list_[k] = distance > before ? distance : 0;
    }
    return state.now() + distance;
  }
};

}  // namespace supersched
