// The moves of one cycle: which ready nodes issue in it.
//
// The first move is greedy. When a move fails, the regression of its reason says what another
// must do to escape, and the tree forks on exactly that: the first escape is forced; then it is
// banned and the second is forced; and so on. Every conceivable move falls in one branch, or does
// none of the escapes and fails for the same reason. What is not forced or banned is filled in
// greedily. This never tries to idle before a pipelined instruction, since no reason blames one
// for having issued.
#pragma once

#include <span>
#include <vector>

#include "search/cycles/regression.hpp"

namespace supersched::cycles {

class MoveTree {
 public:
  explicit MoveTree(const RankedProblem& ranked) : ranked_(&ranked), is_banned_(ranked.words()) {}

  void restart();

  /// Makes the present move on a copy of the frontier, and ends the cycle.
  void play(Frontier& frontier, std::uint64_t& ticks);
  /// What the last play() issued.
  [[nodiscard]] std::span<const Index> move() const { return move_; }

  /// Goes on to the next move after the present one failed; false if there is none. Whatever it
  /// relies on to skip moves is added to `reason`.
  bool next(const Frontier& frontier, const Escapes& escapes, Reason& reason, std::uint64_t& ticks);

 private:
  struct Fork {
    Index first;  // Into `escapes_`: nodes to issue, then nodes to drop.
    Index first_drop;
    Index end;
    Index next;
    Index forced_before;
    Index banned_before;
  };

  bool enter_next_branch(const Frontier& frontier, Fork& fork, Reason& reason);
  bool force(const Frontier& frontier, Index node, Room& room, Reason& reason);
  void ban(Index node);
  void unban_down_to(Index count);
  [[nodiscard]] bool is_forced(Index node) const;

  const RankedProblem* ranked_;
  std::vector<Index> move_;
  std::vector<Index> forced_;  // Each after its predecessors.
  std::vector<Index> banned_;
  std::vector<Word> is_banned_;
  std::vector<Index> escapes_;
  std::vector<Fork> forks_;
};

}  // namespace supersched::cycles
