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

  /// Catches up with the list scheduler, which only goes on. False if no way to finish is left.
  bool follow(const Schedule& cycles, Cycle now);

  /// The greatest delays keep an available node from issuing before this cycle.
  [[nodiscard]] Cycle first_cycle(Index node) const { return heads_.empty() ? now_ : heads_[node]; }
  /// Whether a greatest delay leaves it no later cycle than the present.
  [[nodiscard]] bool is_due(Index node) const { return !due_.empty() && due_[node] <= now_; }
  /// Whether an otherwise ready node finds registers and an option.
  [[nodiscard]] bool admits(Index node);

 private:
  bool follow_delays(const Schedule& cycles);
  bool follow_options(const Schedule& cycles, Cycle before);
  bool finds_options();

  const Problem* problem_;
  Cycle now_ = 0;
  std::optional<RegisterGuard> registers_;
  std::optional<OptionSearch> options_;
  std::vector<Issue> open_;  // What has issued since options were last kept.
  std::vector<Cycle> heads_;
  std::vector<Cycle> due_;
};

}  // namespace supersched
