// The cycle search's loop: fill one cycle after another, and learn a reason from every failure.
//
// A frontier fails if its bound or a nogood says that it costs too much. Conflict analysis carries
// that reason back over the move that led there, which says what other moves are worth trying. When
// none is left, the reasons of all the moves together become a nogood for the frontier before.
#pragma once

#include <deque>
#include <memory>

#include "models/slice.hpp"
#include "search/cycles/explained_bounds.hpp"
#include "search/cycles/move_tree.hpp"
#include "search/cycles/nogood_table.hpp"

namespace supersched::cycles {

class DepthFirst {
 public:
  DepthFirst(const RankedProblem& ranked, const Settings& settings);

  /// Has `root` a completion that costs less than `cost`? It stops undecided when the slice is
  /// over or on reaching cycle `give_up_in`; what it learned serves any later call.
  SearchStatus find_below(const Frontier& root, Cost cost, Slice slice, Cycle give_up_in = kNever);

  /// After kFound: writes the completion's cycles, by original node.
  void write_completion(Schedule& schedule) const;

  /// After kRefuted: the proved bound, at least the cost asked for.
  [[nodiscard]] Cost proved() const { return levels_.front().frontier.paid() + failure_.cost; }

  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

 private:
  /// The start of one cycle, with the moves tried in it.
  struct Level {
    Frontier frontier;
    MoveTree moves;
    Reason reason{};  // It covers all the moves that have failed.
  };

  Frontier& enter(const Frontier& frontier);
  bool fails(const Frontier& frontier);
  bool backtrack();
  bool try_another_move(Level& level, const Frontier& failed);
  void spend_spare_cycles(const Frontier& failed);
  void audit_failure(const Frontier& frontier, std::string_view technique) const;

  const RankedProblem* ranked_;
  ExplainedBounds bounds_;
  NogoodTable nogoods_;
  ConflictAnalysis analysis_;
  std::unique_ptr<Superiority> superiority_;
  Remedies remedies_;
  Reason failure_;            // Why the last frontier to fail did.
  std::deque<Level> levels_;  // Those past `depth_` are kept for their memory.
  std::size_t depth_ = 0;
  Cost cost_limit_ = 0;
  std::uint64_t ticks_ = 0;  // Work that is yet to be charged.
  std::uint64_t nodes_ = 0;
};

}  // namespace supersched::cycles
