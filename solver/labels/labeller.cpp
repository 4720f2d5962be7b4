#include "solver/labels/labeller.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "heuristics/list_scheduler.hpp"
#include "models/input_error.hpp"

namespace supersched {
namespace {

/// Each costs a sweep for each step, and for each question that it is asked.
constexpr Index kWitnessesKept = 3;

}  // namespace

void require_labellable(const Block& block, const Problem& problem) {
  if (!block.nodes.empty()) {
    throw InputError("a treegion cannot be labelled, only a basic block or a superblock");
  }
  if (!kLabelling.applies_to(problem))
    throw InputError("the block has a rule that labels do not know");
}

Labeller::Labeller(const Problem& problem, std::shared_ptr<Completer> completer)
    : problem_(&problem),
      budget_(Limits{}),
      completer_(std::move(completer)),
      state_(problem),
      optimum_(0),
      notes_(problem.size() + 1) {}

Labeller::Labeller(const Problem& problem, const SolveOptions& options, Stopwatch since)
    : Labeller(problem, std::make_shared<Completer>(problem, options)) {
  budget_ = Budget(options.limits, since);
  root_ = completer_->best(problem.pins(), budget_);
  optimum_ = root_.cost;
  if (root_.status() == Status::kOptimal && state_.running()) {
    witnesses_.emplace_back(state_, root_.schedule, budget_);
  }
}

std::unique_ptr<Labeller> Labeller::clone() const {
  std::unique_ptr<Labeller> copy(new Labeller(*this));
  // These two point into the original.
  copy->overdue_ = Deadline(&copy->budget_);
  copy->superiority_.reset();
  return copy;
}

void Labeller::renew(const Limits& limits) {
  budget_ = Budget(limits);
  gave_up_ = false;
}

std::optional<Cost> Labeller::optimum() {
  const bool found = optimum_ < kInfiniteCost && find_optimum();
  return found || optimum_ == kInfiniteCost ? std::optional(optimum_) : std::nullopt;
}

bool Labeller::running() {
  if (state_.running() && (problem_->has(Rule::kPins) || problem_->has_side_constraints()))
    find_optimum();
  return state_.running() && optimum_ < kInfiniteCost;
}

Label Labeller::label(Choice choice) {
  if (!choice && !state_.can_wait()) return Label::kNonOptimal;
  if (!find_optimum()) return Label::kUnknown;
  if (!kExchangeArguments.applies_to(*problem_)) return decide_by_search(choice);
  // Optimal choices only narrow the set of optimal schedules, so a no stands for the whole cycle.
  if (choice && note_of(choice).refuted_in == state_.now()) return Label::kNonOptimal;
  const Label label = decide(choice);
  if (label == Label::kNonOptimal) note_of(choice).refuted_in = state_.now();
  return label;
}

/// From the cheapest test to the dearest.
Label Labeller::decide(Choice choice) {
  if (vouched_for(choice, [&](Witness& w) { return w.allows_at_once(state_, choice); })) {
    return Label::kOptimal;
  }
  if (follows_from_refuted(choice)) return Label::kNonOptimal;
  if (budget_.exhausted()) return Label::kUnknown;
  if (counted_out(choice)) return Label::kNonOptimal;
  if (vouched_for(choice, [&](Witness& w) { return w.allows(state_, choice, budget_); }) ||
      completes_greedily(choice)) {
    return Label::kOptimal;
  }
  return ask_solver(choice);
}

Label Labeller::decide_by_search(Choice choice) {
  if (vouched_for(choice, [&](Witness& w) { return w.allows_at_once(state_, choice); })) {
    return Label::kOptimal;
  }
  if (budget_.exhausted()) return Label::kUnknown;
  return completes_greedily(choice) ? Label::kOptimal : ask_solver(choice);
}

/// The newest witnesses are the likeliest to allow a choice that the older ones did not.
template <class Allows>
bool Labeller::vouched_for(Choice choice, Allows allows) {
  const Index count = count_of(witnesses_);
  for (Index k = 0; k < std::min(count, kWitnessesKept); ++k) {
    const Index w = k == 0 ? 0 : count - k;
    if (allows(witnesses_[w])) {
      note_of(choice).witness = w;
      return true;
    }
  }
  return false;
}

bool Labeller::follows_from_refuted(Choice choice) {
  if (!choice) {
    // If waiting were optimal, a ready instruction that takes only this cycle could move up to it.
    return std::ranges::any_of(state_.ready(), [&](Index i) {
      return notes_[i].refuted_in == state_.now() && problem_->kind_of(i).occupancy == 1;
    });
  }
  // An optimal schedule with this choice would give one with a choice that is superior to it.
  if (refuted_by_solver_.empty() || !kSuperiority.applies_to(*problem_)) return false;
  if (!superiority_) superiority_.emplace(*problem_, deadlines_->tails());
  std::uint64_t ticks = 0;
  const bool follows = std::ranges::any_of(refuted_by_solver_, [&](Index refuted) {
    return notes_[refuted].refuted_in == state_.now() &&
           superiority_->is_superior(refuted, *choice, ticks);
  });
  budget_.charge(ticks);
  return follows;
}

bool Labeller::counted_out(Choice choice) {
  if (!deadlines_) deadlines_.emplace(*problem_, budget_);
  if (!std::exchange(deadlines_current_, true)) {
    deadlines_->look_at(state_, witnesses_.front().cycles(), budget_);
  }
  return deadlines_->refute(state_, choice);
}

/// A witness's cycles are deadlines that can all be met, which makes them a good priority.
bool Labeller::completes_greedily(Choice choice) {
  ListState next = state_;
  choice ? next.issue(*choice) : next.wait();
  const Schedule& due = witnesses_.front().cycles();
  std::optional<Schedule> schedule = list_schedule(std::move(next), [&](const ListState& state) {
    budget_.charge(state.available().size() + 4);
    return best_by(state.ready(), [&](Index i) { return -due[i]; });
  });
  if (!schedule || problem_->cost(*schedule) > optimum_) return false;
  add_witness(choice, std::move(*schedule));
  return true;
}

Label Labeller::ask_solver(Choice choice) {
  Solution answer = within_share([&](Budget& share) {
    return completer_->reach(partial_after(state_, choice), optimum_, share);
  });
  if (answer.cost <= optimum_) {
    add_witness(choice, std::move(answer.schedule));
    return Label::kOptimal;
  }
  if (answer.lower_bound <= optimum_) return Label::kUnknown;
  if (choice) refuted_by_solver_.push_back(*choice);
  return Label::kNonOptimal;
}

void Labeller::add_witness(Choice choice, Schedule schedule) {
  note_of(choice).witness = count_of(witnesses_);
  witnesses_.emplace_back(state_, std::move(schedule), budget_, choice);
}

Regret Labeller::regret(Choice choice) {
  constexpr double kInfeasible = std::numeric_limits<double>::infinity();
  if (!choice && !state_.can_wait()) return kInfeasible;
  if (budget_.exhausted()) return std::nullopt;
  const Solution best = within_share([&](Budget& share) {
    return completer_->best(partial_after(state_, choice), share, {.lower_bound = optimum_ + 1});
  });
  if (!best.proved()) return std::nullopt;
  if (best.schedule.empty()) return kInfeasible;
  return problem_->in_cycles(best.cost - optimum_);
}

void Labeller::take(Choice choice) {
  std::vector<Witness>& all = witnesses_;
  // The one that vouched for the choice goes first, so that it is not among those dropped.
  if (const Index w = note_of(choice).witness; w > 0 && w < count_of(all))
    std::swap(all[0], all[w]);
  if (count_of(all) > kWitnessesKept) all.erase(all.begin() + 1, all.end() - (kWitnessesKept - 1));
  std::erase_if(all, [&](Witness& witness) { return !witness.take(state_, choice, budget_); });

  const Cycle cycle = state_.now();
  choice ? state_.issue(*choice) : state_.wait();
  if (state_.now() != cycle) refuted_by_solver_.clear();
  deadlines_current_ = false;
  gave_up_ = false;
}

/// After a choice that no witness allowed, the optimum may be higher and all answers are void.
bool Labeller::find_optimum() {
  if (!witnesses_.empty()) return true;
  if (std::exchange(gave_up_, true) || budget_.exhausted()) return false;
  Solution best = within_share([&](Budget& share) {
    return completer_->best(state_.partial(), share, {.lower_bound = optimum_});
  });
  optimum_ = best.lower_bound;
  if (best.status() != Status::kOptimal) return false;
  std::ranges::fill(notes_, Note{});
  witnesses_.emplace_back(state_, std::move(best.schedule), budget_);
  return true;
}

/// One hard question may use only half of what is left, so that the easy ones after it get answers.
template <class Ask>
Solution Labeller::within_share(Ask ask) {
  Limits limits = budget_.limits();
  limits.seconds = (limits.seconds - budget_.seconds()) / 2;
  if (limits.work != kNoWorkLimit) {
    limits.work = (limits.work - std::min(limits.work, budget_.steps()) + 1) / 2;
  }
  Budget share(limits);
  Solution answer = ask(share);
  budget_.charge(share.ticks() + problem_->size());
  return answer;
}

}  // namespace supersched
