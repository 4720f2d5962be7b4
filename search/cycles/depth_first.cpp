#include "search/cycles/depth_first.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "search/cycles/cycle_model.hpp"

namespace supersched::cycles {

/// The spaces from the root to the cycle being filled, each with the moves tried in it.
class DepthFirst::Path {
 public:
  Path(const RankedProblem& ranked, const Settings& settings)
      : ranked_(&ranked),
        context_{
            ExitBounds(ranked),
            NogoodTable(ranked, settings.uses(Technique::kNogoods) ? settings.memory_bytes : 0)},
        regression_(ranked) {}

  Context& context() { return context_; }

  void clear() {
    while (depth_ > 0) levels_[--depth_].space.reset();
  }

  void push(std::unique_ptr<CycleModel> space) {
    if (depth_ == levels_.size()) levels_.push_back({MoveTree(*ranked_)});
    Level& level = levels_[depth_++];
    level.space = std::move(space);
    level.choice.reset(level.space->choice());
    level.moves.restart();
    level.reason.clear();
    level.reason.cost = kInfiniteCost;
  }

  /// The space after the deepest level's present move.
  std::unique_ptr<CycleModel> play() {
    Level& level = levels_[depth_ - 1];
    std::unique_ptr<CycleModel> space(static_cast<CycleModel*>(level.space->clone()));
    context_.moves = &level.moves;
    space->commit(*level.choice, 0);
    return space;
  }

  /// Backs up to the deepest level that has a move left. False if the root has failed.
  bool backtrack(std::unique_ptr<CycleModel> failed) {
    for (; depth_ > 0; failed = std::move(levels_[--depth_].space)) {
      if (try_another_move(levels_[depth_ - 1], failed->frontier())) return true;
    }
    return false;
  }

  void write(Schedule& schedule) const {
    for (std::size_t depth = 0; depth < depth_; ++depth) {
      const Level& level = levels_[depth];
      for (const Index node : level.moves.move()) {
        schedule[ranked_->original_of(node)] = level.space->frontier().now();
      }
    }
  }

 private:
  struct Level {
    MoveTree moves;
    Reason reason{};  // For all the moves that have failed.
    std::unique_ptr<CycleModel> space{};
    std::unique_ptr<const Gecode::Choice> choice{};
  };

  /// A reason with whole cycles to spare still holds with its releases that much earlier, and then
  /// it blames fewer moves. Holds cannot be shifted so, since they begin at the frontier.
  void spend_spare_cycles(const Frontier& failed) {
    Reason& failure = context_.failure;
    const Weight open_weight = ranked_->weight_from(failed.open_exit());
    const Cost spare = failed.paid() + failure.cost - context_.cost_limit;
    if (failure.holds != 0 || open_weight == 0 || spare < open_weight) return;
    const auto cycles = static_cast<Cycle>(spare / open_weight);
    for (Release& release : failure.releases) release.cycle -= cycles;
    failure.cost -= Cost{open_weight} * cycles;
  }

  /// If there is none, the context's failure becomes the level's own.
  bool try_another_move(Level& level, const Frontier& failed) {
    const Frontier& frontier = level.space->frontier();
    Reason& failure = context_.failure;
    std::uint64_t& ticks = context_.ticks;
    spend_spare_cycles(failed);
    regression_.regress(frontier, level.moves.move(), failed, failure, escapes_, ticks);
    if (!escapes_.none()) {
      level.reason.add(failure);
      if (count_of(level.reason.releases) > ranked_->size())
        regression_.tidy(frontier, level.reason, ticks);
      if (level.moves.next(frontier, escapes_, level.reason, ticks)) return true;
      std::swap(failure, level.reason);
    }
    regression_.tidy(frontier, failure, ticks);
    context_.nogoods.add(frontier, failure, ticks);
    return false;
  }

  const RankedProblem* ranked_;
  Context context_;
  Regression regression_;
  Escapes escapes_;
  std::deque<Level> levels_;  // Those past `depth_` are kept for their memory.
  std::size_t depth_ = 0;
};

DepthFirst::DepthFirst(const RankedProblem& ranked, const Settings& settings)
    : path_(std::make_unique<Path>(ranked, settings)) {}

DepthFirst::~DepthFirst() = default;

Answer DepthFirst::find_below(Frontier root, Cost cost, Slice slice, Cycle give_up_in) {
  constexpr std::uint64_t kTicksForASpace = 40;
  Context& context = path_->context();
  const Cost paid = root.paid();
  context.cost_limit = cost;
  path_->clear();
  for (auto space = std::make_unique<CycleModel>(context, std::move(root));;
       space = path_->play()) {
    ++nodes_;
    const Gecode::SpaceStatus status = space->status();
    if (status == Gecode::SS_SOLVED) return Answer::kFound;
    bool refuted = false;
    if (status == Gecode::SS_FAILED) {
      refuted = !path_->backtrack(std::move(space));
    } else if (space->frontier().now() < give_up_in) {
      path_->push(std::move(space));
    } else {
      return Answer::kUndecided;
    }
    slice.budget().charge(kTicksForASpace + std::exchange(context.ticks, 0));
    if (refuted) {
      proved_ = paid + context.failure.cost;
      return Answer::kRefuted;
    }
    if (slice.over()) return Answer::kUndecided;
  }
}

void DepthFirst::write_completion(Schedule& schedule) const { path_->write(schedule); }

}  // namespace supersched::cycles
