// The work that is left before one exit, and what each option would do to that exit's bound.
#pragma once

#include <span>
#include <vector>

#include "heuristics/learned/network/exit_tails.hpp"
#include "heuristics/learned/network/placement.hpp"

namespace supersched {

/// The current cycle.
struct Moment {
  Moment(const Workload& workload, const ListState& of_state);

  const ListState& state;
  Lanes taken;  ///< In this cycle.
  Lanes busy;   ///< In this cycle, and after it by instructions that are not pipelined.
};

/// An exit's bound in cycles from now, and the options' effects in cycles over that bound.
struct Forecast {
  float bound;
  float by_path;
  float by_resource;
  float by_serializing;
  int bottleneck;  ///< The lane that gives by_resource.

  PerOption slack;     ///< How long it could wait if only its tail counted; huge if it has none.
  PerOption depth;     ///< How much shorter its chain of cycles is than the longest.
  PerOption relief;    ///< The highest bound on its resources that it is part of.
  PerOption pressure;  ///< The resource bound of more urgent work, were it to go ahead of that.
  PerOption serial;    ///< The bound from serializing instructions after it.
  PerOption placed;    ///< The placement's estimate after it.
  PerOption delay;     ///< The worst of the last three in whole cycles, and at least 0.
};

class ExitLoad {
 public:
  ExitLoad() = default;
  ExitLoad(const Workload& workload, Index exit)
      : workload_(&workload), reaches_(reaches_to(workload, exit)) {}

  /// The cycles from the node to the exit; negative if it does not precede it.
  [[nodiscard]] Cycle tail(Index node) const { return reaches_[node].tail; }

  [[nodiscard]] Cycle depth(Index node) const { return reaches_[node].depth; }

  /// Becomes a stand-in for several exits at once, each due its `lead` before the last: an
  /// instruction's tail is set by the one that needs it soonest.
  void merge(std::span<const ExitLoad* const> exits, std::span<const Cycle> leads);

  /// Takes stock of what is unscheduled. All that follows needs it.
  void count(const Schedule& cycles);
  [[nodiscard]] bool counted() const { return !levels_.empty(); }
  void forget_count() { levels_.clear(); }
  /// The node is newly scheduled. It does nothing unless counted().
  void remove(Index node, Cycle cycle);

  [[nodiscard]] Lanes remaining() const { return remaining_; }
  /// A rough bound in cycles from now, which takes no scan.
  [[nodiscard]] Cycle rough_bound(const Moment& moment) const;
  /// The unscheduled nodes with the longest tails, the most urgent last.
  [[nodiscard]] std::span<const Index> most_urgent() const;
  /// The exit's cycle from now, if these nodes issued where they were placed.
  [[nodiscard]] PerOption reached(const Placement& placement, std::span<const Index> nodes) const;

  /// Leaves most_urgent() placed.
  Forecast forecast(const Moment& moment, const Shortlist& shortlist, Placement& placement) const;

 private:
  void add_load(Index node, float sign);
  void forecast_resources(const Moment& moment, const Shortlist& shortlist, Forecast& result) const;
  void forecast_chains(const ListState& state, const Shortlist& shortlist, Forecast& result) const;

  const Workload* workload_ = nullptr;
  std::vector<Reach> reaches_;
  std::vector<Lanes> levels_;   // The unscheduled load with each tail. The last is not empty.
  std::vector<Index> pending_;  // By rising tail, and against the graph's order.
  std::vector<Index> places_;   // For sorting.
  Lanes remaining_{};
  Lanes shortest_tails_{};
  float serializing_ = 0;
  Cycle due_ = 0;  // By what is scheduled.
};

}  // namespace supersched
