// The exits that a list scheduler still has to reach, each with the work that is left before it.
#pragma once

#include <span>
#include <vector>

#include "heuristics/learned/network/exit_load.hpp"

namespace supersched {

/// At most this many exits are watched at once: the next few, and the heaviest of the rest.
inline constexpr Index kMostWatched = 8;

/// In a block of up to this many nodes, a scheduler may return to an earlier state, and so an
/// exit's tails are kept once it is passed.
inline constexpr Index kLargestRevisited = 256;

struct WatchedExit {
  Index number;  ///< This indexes Problem::exits.
  float weight;  ///< This is its share of the watched exits' weight.
  ExitLoad load;
  /// This is its share of all open exits' weight. The last also stands for those not watched.
  float stake = 0;
};

/// Following a list scheduler costs little; any other state is worked out afresh.
class OpenExits {
 public:
  /// The problem outlives it.
  explicit OpenExits(const Problem& problem);
  OpenExits(const OpenExits&) = delete;
  OpenExits& operator=(const OpenExits&) = delete;

  /// Turns to the state's exits. Their tails are then right.
  void watch(const ListState& state);
  /// Brings the watched exits' loads up to date, which few decisions need.
  void count(const ListState& state);

  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] Placement& placement() { return placement_; }
  /// They are in issue order, without the exits of weight 0.
  [[nodiscard]] std::span<const WatchedExit> watched() const { return watched_; }
  /// Gives the place of the heaviest watched exit after the next, or 0 if that is the only one.
  [[nodiscard]] Index heaviest() const;

  /// Merges the watched exits into one, each due its lead before the last. In a large block the
  /// last stands for all.
  const ExitLoad& merged(const std::array<Cycle, kMostWatched>& leads);

 private:
  void rewatch(std::span<const Index> wanted);
  void share_stakes();
  WatchedExit take_up(Index number);
  void note_change(Index node, Cycle cycle);

  Workload workload_;
  Placement placement_;
  std::vector<WatchedExit> watched_;
  std::vector<WatchedExit> retired_;
  Cost open_weight_ = 0;
  Schedule counted_;  // The loads are right for this schedule.
  ExitLoad merged_;
  std::array<Cycle, kMostWatched> leads_{};  // These leads made merged_.
};

}  // namespace supersched
