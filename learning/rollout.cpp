#include "learning/rollout.hpp"

#include <bit>

#include "heuristics/learned/network/shortlist.hpp"
#include "solver/labels/labeller.hpp"

namespace supersched {
namespace {

/// A decision that the network gets right by this margin teaches it little. Only one in kEasyStride
/// of them is kept, and has the weight of all.
constexpr float kEasyMargin = 4;
constexpr int kEasyStride = 10;

/// Gives the best score of an optimal option, less the best score of a non-optimal one.
float margin_of(const Example& example, const Scores& scores) {
  float best_optimal = kFarBelow;
  float best_other = kFarBelow;
  for (Index c = 0; c < example.inputs.options; ++c) {
    float& best = example.is_optimal(c) ? best_optimal : best_other;
    best = std::max(best, scores[c]);
  }
  return best_optimal - best_other;
}

}  // namespace

std::pair<RolloutCounts, std::vector<Example>> roll_out(const Problem& problem,
                                                        const Network* network,
                                                        const SolveOptions& options, Draw& draw) {
  Labeller labeller(problem, options);
  if (labeller.root().status() != Status::kOptimal) return {};
  const ListState& state = labeller.state();
  RolloutCounts counts{.solved_blocks = 1};
  std::vector<Example> examples;
  Shortlister shortlister;
  const auto decide = [&](const Shortlist& shortlist) -> Index {
    Example example{describe_decision(state, shortlister.exits(), shortlist)};
    bool all_known = true;
    for (Index c = 0; c < shortlist.size; ++c) {
      const Label label = labeller.label(shortlist.options[c]);
      example.optimal |= static_cast<unsigned>(label == Label::kOptimal) << c;
      all_known = all_known && label != Label::kUnknown;
    }
    const Scores scores = network != nullptr ? score_options(*network, example.inputs) : Scores{};
    const Index best = best_option(scores, shortlist.size);
    if (all_known && example.optimal != 0 && std::popcount(example.optimal) < shortlist.size) {
      ++counts.decisions;
      counts.mistakes += example.is_optimal(best) ? 0 : 1;
      const bool easy = margin_of(example, scores) > kEasyMargin;
      example.weight = easy ? kEasyStride : 1;
      if (!easy || draw.below(kEasyStride) == 0) examples.push_back(example);
    }
    return network != nullptr || example.optimal == 0 ? best : std::countr_zero(example.optimal);
  };
  while (labeller.running()) {
    const Shortlist shortlist = shortlister(state, state.ready());
    labeller.take(shortlist.options[shortlist.size == 1 ? 0 : decide(shortlist)]);
  }
  counts.missed_blocks =
      state.finished() && problem.cost(state.cycles()) == labeller.root().cost ? 0 : 1;
  return {counts, std::move(examples)};
}

}  // namespace supersched
