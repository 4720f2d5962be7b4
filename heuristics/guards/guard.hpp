// Holds back a list scheduler's choices that would break a side constraint, or are likely to.
//
// - Registers: see register_guard.hpp.
// - Options: a node must find one beside those of its cycle. Earlier cycles keep what they took.
// - Greatest delays: a source waits until its target could follow in time, and the nodes that are
//   due go before all others. Too many may fall due together, and then the schedule fails.
#pragma once

#include <optional>
#include <vector>

#include "heuristics/guards/register_guard.hpp"
#include "models/option_search.hpp"

namespace supersched {

class Guard {
 public:
  explicit Guard(const Problem& problem);

  /// Hears of each node that gets a cycle, pins included.
  void note(Index node, Cycle cycle);
  /// Catches up with the list scheduler, which only goes on. False if no way to finish is left.
  bool follow(const Schedule& cycles, Cycle now);

  /// The greatest delays keep an available node from issuing before this cycle.
  [[nodiscard]] Cycle first_cycle(Index node, const Schedule& cycles);
  /// Whether a greatest delay leaves it no later cycle than the present.
  [[nodiscard]] bool is_due(Index node) const { return !due_.empty() && due_[node] <= now_; }
  /// Whether an otherwise ready node finds registers and an option.
  [[nodiscard]] bool admits(Index node);

 private:
  void set_due(Index node, Cycle cycle);
  bool finds_options(Cycle last_cycle, Index added = kNoNode);

  const Problem* problem_;
  Cycle now_ = 0;
  std::optional<RegisterGuard> registers_;
  std::optional<OptionSearch> options_;
  std::vector<Issue> undecided_;  // These have a cycle and no option yet, and are in order of time.
  Graph delays_;                  // Its latencies are the greatest delays.
  std::vector<Cycle> due_;
  std::vector<Cycle> heads_;
  Cycle heads_cycle_ = 0;  // The heads hold throughout this cycle.
};

}  // namespace supersched
