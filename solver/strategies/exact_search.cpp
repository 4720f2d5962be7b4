#include "solver/strategies/exact_search.hpp"

#include <fmt/format.h>

#include "bounds/dominance.hpp"
#include "bounds/mirror.hpp"
#include "heuristics/justifier.hpp"
#include "models/checked.hpp"
#include "solver/strategies/close_gap.hpp"

namespace supersched {
namespace {

/// Puts a block's questions to a prover of its mirror. A schedule that it gives may cost more than
/// was asked, since the mirror is a relaxation.
class MirrorProver final : public Prover {
 public:
  MirrorProver(const BoundedProblem& block, const Settings& settings, const Engine& engine,
               Budget& budget)
      : weight_(block.problem.exits.front().weight),
        mirror_(block),
        ordered_(with_dominance({mirror_.problem(), settings, budget}, settings, budget)),
        prover_(engine.make(ordered_, settings, budget)),
        justifier_(block.problem, settings.seed) {}

  Finding find_below(Cost cost, Slice slice) override {
    Finding finding = prover_->find_below(cycles_to_pay(cost, weight_) + mirror_.lag(), slice);
    finding.bound = weight_ * (finding.bound - mirror_.lag());
    if (!finding.schedule.empty()) {
      finding.schedule = justifier_.justified(mirror_.suggestion(finding.schedule), slice.budget());
    }
    return finding;
  }

  void start_from(const Problem& /*pinned*/) override {
    throw InternalError("a mirror has no pins");
  }
  void strengthen(Slice slice) override { prover_->strengthen(slice); }
  [[nodiscard]] std::uint64_t nodes() const override { return prover_->nodes(); }

 private:
  Cost weight_;
  Mirror mirror_;
  BoundedProblem ordered_;
  std::unique_ptr<Prover> prover_;
  Justifier justifier_;
};

}  // namespace

std::unique_ptr<Prover> ExactSearch::set_up(Budget& budget) {
  return engine_.make(ordered_.emplace(with_dominance(bounded_, settings_, budget)), settings_,
                      budget);
}

std::unique_ptr<Prover> MirrorSearch::set_up(Budget& budget) {
  return std::make_unique<MirrorProver>(bounded_, settings_, engine_, budget);
}

bool ExactSearch::run(Slice slice) {
  const bool first = !prover_;
  if (first) {
    const std::uint64_t ticks = slice.left();
    prover_ = set_up(slice.budget());
    slice = slice.next(ticks);
  } else {
    prover_->strengthen(slice);
  }
  const std::vector<Cycle> exit_bounds = incumbent_.exit_bounds();
  for (Index k = 0; k < count_of(exit_bounds); ++k) prover_->raise_exit(k, exit_bounds[k]);

  const auto ask = [&](Aim aim, Slice part) {
    return close_gap(*prover_, engine_, incumbent_, aim, part);
  };
  if (problem_.exits.size() > 1) {
    if (!first) ask(Aim::kLowQuarter, slice.first(slice.left() / 4));
    return ask(Aim::kAnyBetter, slice);
  }
  // A question with room to spare often has a quick answer, and a better schedule.
  const Cost cost = incumbent_.cost_limit();
  if (!first && cost > incumbent_.lower_bound() + problem_.exits.front().weight) {
    descending_.spend(slice, [&](Slice part) {
      ask(Aim::kAnyBetter, part);
      return incumbent_.cost_limit() < cost;
    });
  }
  return ask(Aim::kAtBound, slice);
}

std::string ExactSearch::summary() const {
  return fmt::format("{}: {} nodes", engine_.technique.name, prover_ ? prover_->nodes() : 0);
}

bool Improvement::run(Slice slice) {
  if (!prover_) prover_ = engine_.make(bounded_, settings_, slice.budget());
  prover_->strengthen(slice.first(slice.left() / 4));
  ++turns_;
  return close_gap(*prover_, engine_, incumbent_, Aim::kAnyBetter, slice);
}

std::string Improvement::summary() const {
  return fmt::format("{}: {} turns", engine_.technique.name, turns_);
}

}  // namespace supersched
