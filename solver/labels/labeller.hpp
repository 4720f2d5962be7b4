// Labels the choices along one walk of a list scheduler.
//
// The optimum of the walk's state is known, so the only question is whether a choice can still
// reach it. Known optimal schedules say yes (witness.hpp), counting says no (deadlines.hpp), and
// only what is left goes to the solver, whose table of proved bounds serves the whole walk.
// On a pipeline, where the order within a cycle matters, and under side constraints, only the
// solver says no.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "bounds/superiority.hpp"
#include "heuristics/list_state.hpp"
#include "models/deadline.hpp"
#include "solver/completer.hpp"
#include "solver/labels/deadlines.hpp"
#include "solver/labels/labels.hpp"
#include "solver/labels/witness.hpp"

namespace supersched {

inline constexpr Technique kLabelling{
    "labelling", kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kPipeline})};

/// Throws InputError unless the block, of which `problem` was made, can be labelled.
void require_labellable(const Block& block, const Problem& problem);

class Labeller {
 public:
  /// Solves the problem. It and the options outlive the labeller. All its work shares
  /// options.limits, counted from `since`.
  Labeller(const Problem& problem, const SolveOptions& options, Stopwatch since = {});
  /// Solves nothing until it is asked, and has no root(). Other walks may share the completer.
  Labeller(const Problem& problem, std::shared_ptr<Completer> completer);

  /// Another walk from this state, which shares the completer.
  [[nodiscard]] std::unique_ptr<Labeller> clone() const;
  /// Gives the next questions these limits, and another try at what the last ones left open.
  void renew(const Limits& limits);

  /// What is known of the problem's own optimum. Ask for labels only if it is Status::kOptimal.
  [[nodiscard]] const Solution& root() const { return root_; }
  [[nodiscard]] const ListState& state() const { return state_; }

  /// The least cost that the walk, which is not at its end, can still reach, if that can be proved.
  std::optional<Cost> optimum();
  /// The choice is legal in state().
  Label label(Choice choice);
  /// The choice is non-optimal.
  Regret regret(Choice choice);
  /// Moves on, whether or not the choice is optimal or was asked about.
  void take(Choice choice);

  /// Whether the time is up, and the walk has since done much work, as only a huge block's can.
  bool is_overdue() {
    return overdue_.passes_after(budget_.exhausted() ? state_.ticks_per_step() : 0);
  }

  /// False once the walk is at its end, or has been found to have no way to keep the rules.
  bool running();

 private:
  /// What is known about one choice.
  struct Note {
    Cycle refuted_in = 0;
    Index witness = 0;  ///< The one that last vouched for it.
  };

  Labeller(const Labeller&) = default;

  bool find_optimum();
  Note& note_of(Choice choice) { return notes_[choice.value_or(problem_->size())]; }
  Label decide(Choice choice);
  Label decide_by_search(Choice choice);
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
  Deadline overdue_{&budget_};
  std::shared_ptr<Completer> completer_;
  Solution root_;
  ListState state_;
  Cost optimum_;  // It is state_'s if there is a witness, and otherwise a lower bound on that.
  bool gave_up_ = false;  // The search for state_'s optimum ran out of budget.
  std::vector<Witness> witnesses_;
  std::vector<Note> notes_;  // For each node, then for waiting.
  std::vector<Index> refuted_by_solver_;
  std::optional<Deadlines> deadlines_;
  std::optional<Superiority> superiority_;
  bool deadlines_current_ = false;
};

}  // namespace supersched
