// Which exits each instruction would delay by waiting, if only latencies count.
#pragma once

#include <vector>

#include "heuristics/priorities/exit_outlook.hpp"

namespace supersched {

/// An instruction helps an exit if its path to the exit is as long as the time that is left until
/// the exit is due. On a narrow machine most instructions come to help most exits, so the sums are
/// kept up to date, and not found afresh. The time left never grows as a list scheduler moves on,
/// so following one adds each pair once.
class LatencyOutlook {
 public:
  explicit LatencyOutlook(const Problem& problem);

  void move_to(const ListState& state);

  /// The total over the exits that a ready instruction helps.
  [[nodiscard]] Help help(Index node) const { return help_[node]; }
  /// The critical path from a node to the nearest exit after it.
  [[nodiscard]] Cycle to_first_exit(Index node) const { return tails_.to_exit(first_[node])[node]; }

 private:
  struct Watch {
    std::vector<Index> nodes{};  ///< Those with a path to the exit, the longest first.
    Index scheduled = 0;         ///< So many from the front are known to be scheduled.
    Index helping = 0;           ///< So many from the front count the exit in their help.
    Cycle due = 0;               ///< The scheduled nodes allow the exit no earlier cycle.
  };

  void restart();
  bool follow(const ListState& state);

  const Problem* problem_;
  Tails tails_;
  std::vector<Index> first_;
  std::vector<Watch> watches_;  // For each exit.
  std::vector<Help> help_;
  Schedule seen_;
  Cycle now_ = 0;
};

}  // namespace supersched
