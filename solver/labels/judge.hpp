// Labels the choices along one walk of a list scheduler.
//
// The optimum of the walk's state is known, so the only question is whether a choice can still
// reach it. Known optimal schedules say yes (witness.hpp), counting says no (deadlines.hpp), and
// only what is left goes to the solver, whose table of proved bounds serves the whole walk.
// On a pipeline, where the order within a cycle matters, only the solver says no.
#pragma once

#include <optional>
#include <vector>

#include "heuristics/list_state.hpp"
#include "solver/completer.hpp"
#include "solver/labels/deadlines.hpp"
#include "solver/labels/labels.hpp"
#include "solver/labels/witness.hpp"

namespace supersched {

class Judge {
 public:
  /// Solves the problem, which is no tree and outlives it. All its work shares options.limits,
  /// counted from `since`.
  Judge(const Problem& problem, const SolveOptions& options, Stopwatch since = {});

  /// What is known of the problem's own optimum. Ask for labels only if it is Status::kOptimal.
  [[nodiscard]] const Solution& root() const { return root_; }
  [[nodiscard]] const ListState& state() const { return state_; }

  /// The choice is legal in state().
  Label label(Choice choice);
  /// Of a non-optimal choice.
  Regret regret(Choice choice);
  /// Moves on, whether or not the choice is optimal or was asked about.
  void take(Choice choice);

  /// False once the walk is at its end, or has been found to have no way to keep the pins.
  bool running();

 private:
  /// What is known about one choice.
  struct Note {
    Cycle refuted_in = 0;
    Index witness = 0;  ///< The one that last vouched for it.
  };

  bool find_optimum();
  Note& note_of(Choice choice) { return notes_[choice.value_or(problem_->size())]; }
  Label decide(Choice choice);
  Label decide_on_pipeline(Choice choice);
  template <class Allows>
  bool vouched_for(Choice choice, Allows allows);
  bool follows_from_refuted(Choice choice);
  bool counted_out(Choice choice);
  bool completes_greedily(Choice choice);
  Label ask_solver(Choice choice);
  void add_witness(Choice choice, Schedule schedule);
  template <class Ask>
  Solution within_share(Ask ask);

  const Problem* problem_;
  Budget budget_;
  Completer completer_;
  Solution root_;
  ListState state_;
  Cost optimum_;          // Of state_ if there is a witness, and otherwise a lower bound on it.
  bool gave_up_ = false;  // On the optimum of state_.
  std::vector<Witness> witnesses_;
  std::vector<Note> notes_;  // For each node, then for waiting.
  std::vector<Index> refuted_by_solver_;
  std::vector<Index> exit_numbers_;
  std::optional<Deadlines> deadlines_;
  bool deadlines_current_ = false;
};

}  // namespace supersched
