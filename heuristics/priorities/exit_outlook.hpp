// How soon each exit can still issue, and which instructions it cannot do without this cycle.
#pragma once

#include <bitset>
#include <vector>

#include "bounds/critical_path.hpp"
#include "heuristics/list_state.hpp"
#include "models/limits.hpp"

namespace supersched {

/// The exits that an instruction helps.
struct Help {
  Weight weight = 0;
  Index count = 0;

  void add(const Exit& exit) {
    weight += exit.weight;
    ++count;
  }
  friend auto operator<=>(const Help&, const Help&) = default;
};

/// An exit is due at the later of two bounds: its longest remaining latency path, and the cycles
/// that some resource needs for its remaining predecessors. Both only grow as a list scheduler
/// moves on, so following one costs little; any other state is worked out afresh.
class ExitOutlook {
 public:
  explicit ExitOutlook(const Problem& problem);

  void move_to(const ListState& state);

  /// Whether the `k`th exit would be delayed if a ready instruction before it did not issue now,
  /// or if nothing more were issued now on one of that instruction's resources.
  [[nodiscard]] bool helps(Index node, Index k) const {
    return k >= first_[node] && (critical(node, k) || short_of(problem_->nodes[node].kind, k));
  }
  /// The total over the exits that it helps.
  [[nodiscard]] Help help(Index node) const;

  /// The critical path from a node to the nearest exit after it.
  [[nodiscard]] Cycle to_first_exit(Index node) const { return tails_.to_exit(first_[node])[node]; }

 private:
  using Resources = std::bitset<limits::kUnitKinds + 1>;

  void restart();
  bool follow(const ListState& state);
  void count(Index node, int sign);
  void delay_by_resources(const ResourceTable& resources);
  void delay_by_path(Index node, Cycle cycle);
  void find_short_resources();
  void sum_resource_help();
  [[nodiscard]] bool critical(Index node, Index k) const {
    return now_ + tails_.to_exit(k)[node] >= due_[k];
  }
  [[nodiscard]] bool short_of(Index kind, Index k) const {
    return (used_by_kind_[kind] & short_[k]).any();
  }
  [[nodiscard]] Index exit_count() const { return count_of(problem_->exits); }

  const Problem* problem_;
  Tails tails_;
  std::vector<Index> first_;
  std::vector<Resources> used_by_kind_;

  Cycle now_ = 0;
  Schedule seen_;
  std::vector<Cycle> due_;   // For each exit.
  std::vector<Cycle> late_;  // For each node, a cycle up to which it delays no exit.
  std::vector<int>
      needed_;  // For each resource and exit, the slots wanted by the nodes that it is first after.
  std::vector<Resources> short_;  // For each exit, those that it needs some of in this cycle.
  std::vector<Help> by_kind_;     // For each exit and kind, the resource help from there on.
};

}  // namespace supersched
