// The work that is left before one exit, and what each option would do to that exit's bound.
#pragma once

#include <span>
#include <vector>

#include "heuristics/learned/network/placement.hpp"

namespace supersched {

struct Reach {
  Cycle tail = -kNever;  ///< It is negative if the node does not precede the exit.
  Cycle depth = 0;       ///< In this many cycles of its longest chain, nothing can serialize.
};

/// Gives each node's distance to the exit, with resources counted.
std::vector<Reach> reaches_to(const Workload& workload, Index exit);

/// What the instructions that are scheduled take of the resources, from the current cycle on.
struct CycleLoad {
  CycleLoad(const Workload& workload, const ListState& of_state);

  const ListState& state;
  Lanes taken;  ///< This much is taken in the current cycle.
  Lanes busy;   ///< This adds what unpipelined instructions hold in later cycles.
};

/// What each option does to one exit, in cycles over that exit's bound.
struct OptionEffects {
  PerOption slack;     ///< It could wait this long if only its tail counted; huge if it has none.
  PerOption depth;     ///< Its chain of cycles is this much shorter than the longest.
  PerOption relief;    ///< This is the highest resource bound that it is part of.
  PerOption pressure;  ///< More urgent work has this resource bound, if the option goes first.
  PerOption serial;    ///< The serializing instructions after it give this bound.
  PerOption placed;    ///< The Rim-Jain placement after it gives this estimate.
  PerOption delay;     ///< This is the worst of the last three in whole cycles, and at least 0.
};

/// An exit's bound is in cycles from now, and is at least each of its three parts.
struct ExitEstimate {
  float bound;
  float by_path;
  float by_resource;
  float by_serializing;
  int bottleneck;  ///< This lane gives by_resource.
  OptionEffects effects;
};

class ExitLoad {
 public:
  ExitLoad() = default;
  ExitLoad(const Workload& workload, Index exit)
      : workload_(&workload), reaches_(reaches_to(workload, exit)) {}

  /// A node's tail is its distance to the exit, and is negative if it does not precede it.
  [[nodiscard]] Cycle tail(Index node) const { return reaches_[node].tail; }
  [[nodiscard]] Cycle depth(Index node) const { return reaches_[node].depth; }

  /// Becomes a stand-in for several exits at once, each due its `lead` before the last: an
  /// instruction's tail is set by the one that needs it soonest.
  void merge(std::span<const ExitLoad* const> exits, std::span<const Cycle> leads);

  /// Sums the unscheduled work by tail. The functions below need these sums.
  void count(const Schedule& cycles);
  [[nodiscard]] bool counted() const { return !levels_.empty(); }
  void forget_count() { levels_.clear(); }
  /// The node is newly scheduled. It does nothing unless counted().
  void remove(Index node, Cycle cycle);

  [[nodiscard]] Lanes remaining() const { return remaining_; }
  [[nodiscard]] float serializing() const { return serializing_; }
  /// Lists the unscheduled nodes that precede the exit, the most urgent last.
  [[nodiscard]] std::span<const Index> pending() const { return pending_; }
  /// Gives a rough bound in cycles from now, which takes no scan.
  [[nodiscard]] Cycle rough_bound(const CycleLoad& cycle_load) const;
  /// Lists the unscheduled nodes with the longest tails, the most urgent last.
  [[nodiscard]] std::span<const Index> most_urgent() const;
  /// Gives the exit's cycle from now, if these nodes issued where they were placed.
  [[nodiscard]] PerOption reached(const Placement& placement, std::span<const Index> nodes) const;

  /// Leaves most_urgent() placed.
  ExitEstimate estimate(const CycleLoad& cycle_load, const Shortlist& shortlist,
                        Placement& placement) const;

 private:
  void add_load(Index node, float sign);
  void estimate_resources(const CycleLoad& cycle_load, const Shortlist& shortlist,
                          ExitEstimate& result) const;
  void estimate_chains(const ListState& state, const Shortlist& shortlist,
                       ExitEstimate& result) const;

  const Workload* workload_ = nullptr;
  std::vector<Reach> reaches_;
  std::vector<Lanes> levels_;   // Each tail has its unscheduled load; the last is not empty.
  std::vector<Index> pending_;  // The order is by rising tail, then against the graph's.
  std::vector<Index> places_;   // The counting sort of pending_ works here.
  Lanes remaining_{};
  Lanes shortest_tails_{};
  float serializing_ = 0;
  Cycle due_ = 0;  // What is scheduled keeps the exit from issuing before this cycle.
};

}  // namespace supersched
