#include "heuristics/learned/network/adviser.hpp"

#include "heuristics/learned/network/glance.hpp"

namespace supersched {
namespace {

/// A glance settles a decision with a score over this.
constexpr float kSureScore = 3.5F;
/// A runner-up with lower odds is not worth a try.
constexpr float kLeastOdds = -4;

std::optional<RunnerUp> find_runner_up(const Shortlist& shortlist, Scores scores) {
  const float best = std::exchange(scores[best_option(scores, shortlist.size)], kFarBelow);
  const Index second = best_option(scores, shortlist.size);
  const float odds = std::min(scores[second], 0.F) - best;
  if (odds < kLeastOdds) return std::nullopt;
  return RunnerUp{shortlist.options[second], odds};
}

}  // namespace

Advice Adviser::operator()(const ListState& state, std::span<const Index> candidates) {
  const Shortlist shortlist = shortlister_(state, candidates);
  return shortlist.size == 1 ? Advice{shortlist.options[0]} : weigh(state, shortlist);
}

Advice Adviser::weigh(const ListState& state, const Shortlist& shortlist) {
  OpenExits& exits = shortlister_.exits();
  const auto best_of = [&](const Scores& scores) {
    return shortlist.options[best_option(scores, shortlist.size)];
  };
  Inputs inputs;  // NOLINT(*-member-init): each run is filled before it is used.
  if (!networks_->glance) {
    describe_relaxations(state, exits, shortlist, inputs);
    return {best_of(score_options(networks_->close, inputs.first(kRelaxationInputs)))};
  }
  Glance glance(state, exits, shortlist);
  if (const std::optional<Index> c = glance.flawless_option()) return {shortlist.options[*c]};
  glance.describe(inputs);
  Scores scores = score_options(*networks_->glance, inputs.of_glance());
  if (scores[best_option(scores, shortlist.size)] > kSureScore) return {best_of(scores)};
  glance.describe_closely(inputs);
  const Scores close = score_options(networks_->close, inputs.all());
  for (Index c = 0; c < shortlist.size; ++c) scores[c] = (scores[c] + close[c]) / 2;
  return {best_of(scores), find_runner_up(shortlist, scores)};
}

Chooser network_chooser(SharedNetworks networks) {
  return [adviser = std::make_shared<Adviser>(std::move(networks))](
             const ListState& state, std::span<const Index> candidates) {
    return (*adviser)(state, candidates).choice;
  };
}

}  // namespace supersched
