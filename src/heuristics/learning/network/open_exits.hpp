// The exits that a list scheduler still has to reach, each with the work that is left before it.
#pragma once

#include <span>
#include <vector>

#include "supersched/heuristics/learning/network/exit_load.hpp"

namespace supersched {

/// The most exits that are watched at once: the next few, and the heaviest of the rest.
inline constexpr Index kMostWatched = 8;

struct WatchedExit {
  Index number;  ///< Indexes Problem::exits.
  float weight;  ///< Its share of the watched exits' weight.
  ExitLoad load;
};

class OpenExits {
 public:
  /// The problem outlives it.
  explicit OpenExits(const Problem& problem);
  OpenExits(const OpenExits&) = delete;
  OpenExits& operator=(const OpenExits&) = delete;
  ~OpenExits() = default;

  /// Following a list scheduler costs little; any other state is worked out afresh.
  void move_to(const ListState& state);

  [[nodiscard]] const Workload& workload() const { return workload_; }
  /// In issue order. Exits of weight 0 are left out.
  [[nodiscard]] std::span<const WatchedExit> watched() const { return watched_; }
  /// The cycles from a node to a watched exit's node; negative if unknown.
  [[nodiscard]] Cycle distance(Index node, Index exit_node) const;
  [[nodiscard]] Index unscheduled() const { return unscheduled_; }

  /// All watched exits as one, given each one's bound. In a large block it is just the last.
  const ExitLoad& together(std::span<const Cycle> bounds);

 private:
  void watch();

  Workload workload_;
  Schedule seen_;
  Index unscheduled_;
  std::vector<WatchedExit> watched_;
  ExitLoad together_;
  std::array<Cycle, kMostWatched> leads_{};  // Of each bound on the last, in together_.
  bool merged_ = false;
};

}  // namespace supersched
