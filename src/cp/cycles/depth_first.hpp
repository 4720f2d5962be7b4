// The exact search: cycle by cycle, depth first, learning a reason from every failure.
#pragma once

#include <deque>

#include "supersched/cp/cycles/exit_bounds.hpp"
#include "supersched/cp/cycles/move_tree.hpp"
#include "supersched/cp/cycles/nogood_table.hpp"
#include "supersched/cp/incumbent.hpp"

namespace supersched::cycles {

class DepthFirst {
 public:
  DepthFirst(const RankedProblem& ranked, std::size_t memory_bytes);

  enum class Answer : std::uint8_t { kFound, kRefuted, kUndecided };

  /// Is there a completion of `root` that costs less than `cost`? It stops undecided when the
  /// budget is out or has been charged `until` ticks; what it learned serves any later call.
  Answer find_below(const Frontier& root, Cost cost, Budget& budget, std::uint64_t until);

  /// Completes `root`, whose past is in `schedule`, until the incumbent is done or the budget out.
  void improve(const Frontier& root, Schedule& schedule, Incumbent& incumbent, Budget& budget);

  /// After kFound: writes the completion's cycles, by original node.
  void write_completion(Schedule& schedule) const;
  /// After kRefuted: the proved bound, at least the cost asked for.
  [[nodiscard]] Cost proved() const { return levels_.front().frontier.paid() + failure_.cost; }
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  [[nodiscard]] std::size_t nogoods() const { return table_.size(); }
  std::vector<std::uint64_t> hist;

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
