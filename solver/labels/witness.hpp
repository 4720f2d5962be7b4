// An optimal schedule that agrees with a walk so far, and so vouches for further choices.
//
// A choice is optimal if some optimal schedule makes it. A witness looks for one by moving its own
// instructions: the chosen one up to the current cycle, where it is ready, and others later, never
// past a successor, into a full unit, or at all if they are pinned or are exits with a weight. Each
// move leaves a valid schedule that costs no more, so a yes is a proof. A no proves nothing.
//
// Everything is kept as late as it can be. The current cycle then holds only what it must, and
// most choices fit in beside that.
//
// On a pipeline nothing can be moved, and it vouches only for its own next choice. Under side
// constraints nothing can be moved either, and it vouches for what it issues in this cycle.
#pragma once

#include <span>
#include <vector>

#include "heuristics/list_state.hpp"
#include "models/budget.hpp"
#include "solver/labels/labels.hpp"

namespace supersched {

/// Moving instructions of an optimal schedule, and counting what must be moved (deadlines.hpp),
/// both need the order within a cycle not to matter.
inline constexpr Technique kExchangeArguments{"exchanges", {Rule::kPins, Rule::kPinsAhead}};

/// The state's pins with the choice made.
Partial partial_after(const ListState& state, Choice choice);

class Witness {
 public:
  /// `schedule` completes `state`, and every later call is given the state that the walk is in.
  /// The instruction `held` keeps its cycle, so that the witness allows it at once.
  Witness(const ListState& state, Schedule schedule, Budget& budget, Choice held = {});

  [[nodiscard]] const Schedule& cycles() const { return cycles_; }

  /// Moves nothing but the chosen instruction, and at most one that is in its way.
  [[nodiscard]] bool allows_at_once(const ListState& state, Choice choice);
  /// Also lets the instructions before the chosen one's old cycle flow into the gap that it leaves.
  [[nodiscard]] bool allows(const ListState& state, Choice choice, Budget& budget);
  /// Follows the walk through a choice. False if it does not allow it, and then it is spent.
  [[nodiscard]] bool take(const ListState& state, Choice choice, Budget& budget);

 private:
  struct Entry {
    Index node;
    Index rank;  // In an order that runs along the edges.
    bool movable;
  };
  struct Move {
    Index node;
    Cycle from;
  };

  void list_pending(const ListState& state, std::span<const Index> order);
  [[nodiscard]] bool idle_in(Cycle cycle) const;
  [[nodiscard]] Cycle deadline(Index node) const {
    return problem_->graph.latest_before(node, cycles_, kNever);
  }
  bool bring_forward(Index node, Cycle now, Budget* budget);
  bool swap_forward(Index node, Cycle now);
  void delay_all(Cycle until, Choice except, Budget& budget);
  void lift(Index node);
  void place(Index node, Cycle cycle);
  void undo();
  [[nodiscard]] bool issues_later(const Entry& a, const Entry& b) const;
  void sort_pending();

  const Problem* problem_;
  bool can_move_ = kExchangeArguments.applies_to(*problem_);
  Schedule cycles_;
  ResourceTable resources_;
  std::vector<Entry> pending_;  // What the walk has yet to issue, the last to issue first.
  std::vector<Move> moves_;     // Those made for the question in hand.
  std::vector<Cycle> ceilings_;
};

}  // namespace supersched
