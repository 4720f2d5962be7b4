// The moves of one cycle: which ready nodes issue in it.
//
// The first move is greedy. When a move fails, conflict analysis gives the remedies: what another
// move must do to avoid the same reason. The tree forks on exactly that: the first remedy is
// forced; then it is banned and the second is forced; and so on. Every conceivable move falls in
// one branch, or has none of the remedies and fails for the same reason. What is not forced or
// banned is filled in greedily. This never tries to idle before a pipelined instruction, since no
// reason blames one for having issued.
//
// A move that issues a node and leaves out a ready one that is superior to it, and ranked before
// it, needs no trying (bounds/superiority.hpp). That holds in any subproblem that has both, so the
// superior node joins the reason.
#pragma once

#include <span>
#include <vector>

#include "bounds/superiority.hpp"
#include "search/cycles/conflict_analysis.hpp"

namespace supersched::cycles {

class MoveTree {
 public:
  /// `superiority` is that of the ranked problem, or null.
  MoveTree(const RankedProblem& ranked, Superiority* superiority)
      : ranked_(&ranked), superiority_(superiority), is_banned_(ranked.words()) {}

  void restart();

  /// Makes the present move on a copy of the frontier, and ends the cycle.
  void play(Frontier& frontier, std::uint64_t& ticks);
  /// What the last play() issued.
  [[nodiscard]] std::span<const Index> move() const { return move_; }

  /// Goes on to the next move after the present one failed; false if there is none. Whatever it
  /// relies on to skip moves is added to `reason`.
  bool next(const Frontier& frontier, const Remedies& remedies, Reason& reason,
            std::uint64_t& ticks);

 private:
  /// The remedies of one failure. In `remedies_`, those from `first` are nodes to issue, and those
  /// from `first_drop` up to `end` are nodes to drop. It has a branch for each of those places.
  struct Fork {
    Index first;
    Index first_drop;
    Index end;
    Index next;  // The branch to try next.
    /// The forced and banned nodes up to these counts hold in every branch that is still to come.
    Index forced_before;
    Index banned_before;
  };

  bool enter_next_branch(const Frontier& frontier, Fork& fork, Reason& reason,
                         std::uint64_t& ticks);
  bool force(const Frontier& frontier, Index node, Room& room, Reason& reason,
             std::uint64_t& ticks);
  [[nodiscard]] bool outranks(Index node, Index other, std::uint64_t& ticks) const;
  void ban(Index node);
  void unban_down_to(Index count);
  [[nodiscard]] bool is_forced(Index node) const;

  const RankedProblem* ranked_;
  Superiority* superiority_;
  std::vector<Index> move_;
  std::vector<Index> forced_;  // Each after its predecessors.
  std::vector<Index> banned_;
  std::vector<Word> is_banned_;
  std::vector<Index> remedies_;
  std::vector<Fork> forks_;
};

}  // namespace supersched::cycles
