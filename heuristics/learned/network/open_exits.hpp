// The exits that a list scheduler still has to reach, each with the work that is left before it.
#pragma once

#include <span>
#include <vector>

#include "heuristics/learned/network/exit_load.hpp"

namespace supersched {

/// The most exits that are watched at once: the next few, and the heaviest of the rest.
inline constexpr Index kMostWatched = 8;

struct WatchedExit {
  Index number;  ///< Indexes Problem::exits.
  float weight;  ///< Its share of the watched exits' weight.
  ExitLoad load;
};

/// Following a list scheduler costs little; any other state is worked out afresh.
class OpenExits {
 public:
  /// The problem outlives it.
  explicit OpenExits(const Problem& problem);
  OpenExits(const OpenExits&) = delete;
  OpenExits& operator=(const OpenExits&) = delete;
  ~OpenExits() = default;

  /// Turns to the state's exits. Their tails are then right.
  void watch(const ListState& state);
  /// Also brings their loads up to date, which few decisions need.
  void count(const ListState& state);

  [[nodiscard]] const Workload& workload() const { return workload_; }
  [[nodiscard]] Placement& placement() { return placement_; }
  /// In issue order. Exits of weight 0 are left out.
  [[nodiscard]] std::span<const WatchedExit> watched() const { return watched_; }

  /// All watched exits as one, given by how much each is due before the last. In a large block it
  /// is just the last.
  const ExitLoad& together(const std::array<Cycle, kMostWatched>& leads);

 private:
  void rewatch(std::span<const Index> wanted);
  void note_change(Index node, Cycle cycle);

  Workload workload_;
  Placement placement_;
  std::vector<WatchedExit> watched_;
  Schedule counted_;  // The schedule that the loads are for.
  ExitLoad together_;
  std::array<Cycle, kMostWatched> leads_{};  // Those that together_ is for.
};

}  // namespace supersched
