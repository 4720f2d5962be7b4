// The exact search: cycle by cycle, depth first, learning a reason from every failure.
#pragma once

#include <deque>

#include "supersched/cp/cycles/exit_bounds.hpp"
#include "supersched/cp/cycles/move_tree.hpp"
#include "supersched/cp/cycles/nogood_table.hpp"
#include "supersched/cp/settings.hpp"
#include "supersched/cp/slice.hpp"

namespace supersched::cycles {

enum class Answer : std::uint8_t { kFound, kRefuted, kUndecided };

class DepthFirst {
 public:
  DepthFirst(const RankedProblem& ranked, const Settings& settings);

  /// Is there a completion of `root` that costs less than `cost`? It stops undecided when the
  /// slice is over or on reaching cycle `give_up_in`; what it learned serves any later call.
  Answer find_below(const Frontier& root, Cost cost, Slice slice, Cycle give_up_in = kNever);

  /// After kFound: writes the completion's cycles, by original node.
  void write_completion(Schedule& schedule) const;
  /// After kRefuted: the proved bound, at least the cost asked for.
  [[nodiscard]] Cost proved() const { return levels_.front().frontier.paid() + failure_.cost; }
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  struct Level {
    Frontier frontier;
    MoveTree moves;
    Reason reason;  // For all the moves that have failed.
  };

  Level& enter(std::size_t depth, const Frontier& frontier);
  bool fails_at_once(const Frontier& frontier, Cost cost, std::uint64_t& ticks);
  bool try_another_move(std::size_t depth, Cost cost, std::uint64_t& ticks);

  const RankedProblem* ranked_;
  Superiority superiority_;
  ExitBounds bounds_;
  Regression regression_;
  NogoodTable table_;
  std::deque<Level> levels_;
  std::size_t depth_ = 0;
  Reason failure_;  // Of the frontier that failed last.
  Escapes escapes_;
  std::uint64_t nodes_ = 0;
};

}  // namespace supersched::cycles
