#include "search/orders/beam.hpp"

#include <algorithm>
#include <tuple>

namespace supersched::orders {
namespace {

class Beam {
 public:
  Beam(const Facts& facts, MoveFilter& filter, const Prefix& root, const BeamGoal& goal)
      : facts_(facts),
        filter_(filter),
        goal_(goal),
        bound_(facts.ranked),
        trial_(root),
        layer_{root} {}

  std::optional<std::vector<Index>> run(Budget& budget) {
    while (!layer_.front().finished()) {
      std::vector<Step> steps;
      for (Index parent = 0; parent < count_of(layer_); ++parent) {
        extend(parent, steps, budget);
        if (budget.exhausted()) return std::nullopt;
      }
      if (steps.empty()) return std::nullopt;
      keep_best(steps);
      advance(std::move(steps));
    }
    std::vector<Index> order(history_.size());
    for (Index depth = count_of(order) - 1, at = 0; depth >= 0; --depth) {
      order[depth] = history_[depth][at].move.node;
      at = history_[depth][at].parent;
    }
    return order;
  }

 private:
  struct Step {
    Cost bound;
    std::int64_t lateness;
    std::uint64_t likeness;
    Index parent;
    Move move;
    std::int64_t urgency;  // The tails of the nodes issued.
  };

  void extend(Index parent, std::vector<Step>& steps, Budget& budget) {
    std::uint64_t ticks = 0;
    sort_moves(layer_[parent], moves_);
    if (history_.empty()) {
      std::erase_if(moves_, [&](const Move& move) { return move.cycle < goal_.from; });
    } else {
      filter_.drop_needless(moves_, Picks::kNone, ticks);  // With picks, a good guess.
    }
    const std::span<const Cycle> tails = facts_.ranked.tails(facts_.ranked.exit_count() - 1);
    for (const Move move : moves_) {
      trial_ = layer_[parent];
      trial_.play(move, Picks::kInTurn);
      ticks += 60 + 3 * trial_.moves().size();
      const Cost bound = trial_.paid() + (trial_.finished() ? 0 : bound_.compute(trial_, ticks));
      if (bound >= goal_.below) continue;
      const std::int64_t urgency =
          tails[move.node] + (history_.empty() ? 0 : history_.back()[parent].urgency);
      steps.push_back({bound, lateness() - urgency, likeness(), parent, move, urgency});
    }
    budget.charge(ticks);
  }

  /// It tells prefixes of one bound apart, on the scale of the tails.
  [[nodiscard]] std::int64_t lateness() const {
    constexpr std::int64_t kTailCyclesForASlot = 16;
    const PipelineState& state = trial_.state();
    return kTailCyclesForASlot * (std::int64_t{state.now()} * facts_.problem.pipeline->width -
                                  state.slots() + state.written());
  }

  [[nodiscard]] std::uint64_t likeness() const {
    std::uint64_t hash = trial_.hash() + 97 * static_cast<std::uint64_t>(trial_.state().written() -
                                                                         trial_.state().now());
    for (const PipelineState::Turn turn : trial_.state().turns()) hash = 31 * hash + turn.due;
    return hash;
  }

  /// One of each likeness, so that the beam does not fill with reorderings of one prefix.
  void keep_best(std::vector<Step>& steps) const {
    const auto merit = [](const Step& s) {
      return std::tuple(s.bound, s.lateness, s.parent, s.move.node);
    };
    std::ranges::sort(steps, {}, [&](const Step& s) { return std::pair(s.likeness, merit(s)); });
    steps.erase(std::ranges::unique(steps, {}, &Step::likeness).begin(), steps.end());
    std::ranges::sort(steps, {}, merit);
    steps.resize(std::min(steps.size(), goal_.width));
    steps.shrink_to_fit();
  }

  void advance(std::vector<Step> steps) {
    spare_.resize(steps.size(), trial_);
    for (std::size_t k = 0; k < steps.size(); ++k) {
      spare_[k] = layer_[steps[k].parent];
      spare_[k].play(steps[k].move, Picks::kInTurn);
    }
    layer_.swap(spare_);
    history_.push_back(std::move(steps));
  }

  const Facts& facts_;
  MoveFilter& filter_;
  BeamGoal goal_;
  PrefixBound bound_;
  Prefix trial_;
  std::vector<Prefix> layer_;  // The best first.
  std::vector<Prefix> spare_;
  std::vector<std::vector<Step>> history_;  // How each layer came of the one before.
  std::vector<Move> moves_;
};

}  // namespace

std::optional<std::vector<Index>> search_beam(const Facts& facts, MoveFilter& filter,
                                              const Prefix& root, const BeamGoal& goal,
                                              Budget& budget) {
  return Beam(facts, filter, root, goal).run(budget);
}

}  // namespace supersched::orders
