#include "solver/strategies/exact_search.hpp"

#include <fmt/format.h>

#include "bounds/dominance.hpp"
#include "solver/strategies/close_gap.hpp"
#include "solver/strategies/mirror_prover.hpp"

namespace supersched {

std::unique_ptr<Prover> ExactSearch::set_up(Budget& budget) {
  return engine_.make(ordered_.emplace(with_dominance(bounded_, settings_, budget)), settings_,
                      budget);
}

std::unique_ptr<Prover> MirrorSearch::set_up(Budget& budget) {
  return mirror_prover(bounded_, settings_, engine_, budget);
}

std::unique_ptr<Prover> GuidedSearch::set_up(Budget& budget) {
  Solution best = incumbent_.solution();
  guide_cost_ = best.cost;
  ordered_.emplace(bounded_).guide = std::move(best.schedule);
  return engine_.make(*ordered_, settings_, budget);
}

bool ExactSearch::is_due(std::uint64_t ticks) const {
  // Finding dominance edges cannot be cut into turns, so it waits until it has earned their time.
  constexpr std::uint64_t kTicksPerPair = 10;
  const std::uint64_t size = problem_.size();
  return !prover_ &&
         (ticks >= kTicksPerPair * size * size || !settings_.uses(kDominance, problem_));
}

bool GuidedSearch::is_due(std::uint64_t /*ticks*/) const {
  return !prover_ || incumbent_.best_cost() < guide_cost_;
}

bool ExactSearch::run(Slice slice) {
  const std::uint64_t ticks = slice.left();
  const bool first = is_due(ticks_ += ticks);
  if (first) {
    prover_.reset();
    prover_ = set_up(slice.budget());
    slice = slice.next(ticks);
  } else if (prover_) {
    prover_->strengthen(slice);
  } else {
    return true;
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
