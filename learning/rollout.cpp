#include "learning/rollout.hpp"

#include <bit>

#include "heuristics/learned/network/glance.hpp"
#include "heuristics/learned/network/shortlist.hpp"
#include "solver/labels/labeller.hpp"

namespace supersched {
namespace {

/// A decision teaches little if both networks get it right, the close one with this score. Only one
/// in kEasyStride of them is labelled in full and kept, and has the weight of all.
constexpr float kEasyScore = 4.5F;
constexpr int kEasyStride = 16;

class Rollout {
 public:
  Rollout(Labeller& labeller, const Networks* networks, Draw& draw)
      : labeller_(labeller), networks_(networks), draw_(draw) {}

  void run() {
    while (labeller_.running()) {
      const Shortlist shortlist = shortlister_(labeller_.state(), labeller_.state().ready());
      labeller_.take(shortlist.options[shortlist.size == 1 ? 0 : decide(shortlist)]);
    }
  }

  RolloutCounts counts{.solved_blocks = 1};
  std::vector<Example> examples;

 private:
  Index decide(const Shortlist& shortlist) {
    Glance glance(labeller_.state(), shortlister_.exits(), shortlist);
    if (const std::optional<Index> flawless = glance.flawless_option()) return *flawless;
    Example example{};
    glance.describe(example.inputs);
    glance.describe_closely(example.inputs);
    ++counts.decisions;
    if (networks_ == nullptr) {
      keep(example, shortlist);
      return example.optimal == 0 ? 0 : std::countr_zero(example.optimal);
    }
    const auto label = [&](Index c) { return labeller_.label(shortlist.options[c]); };
    const Scores scores = score_options(networks_->close, example.inputs.all());
    const Index best = best_option(scores, shortlist.size);
    const Index at_a_glance = best_option(
        score_options(networks_->glance.value(), example.inputs.of_glance()), shortlist.size);
    const Label verdict = label(best);
    counts.mistakes += verdict == Label::kNonOptimal ? 1 : 0;
    const bool easy = scores[best] > kEasyScore && verdict == Label::kOptimal &&
                      (at_a_glance == best || label(at_a_glance) == Label::kOptimal);
    example.weight = easy ? kEasyStride : 1;
    if (!easy || draw_.below(kEasyStride) == 0) keep(example, shortlist);
    return best;
  }

  /// Labels the options, and keeps the example if all are known and one is optimal.
  void keep(Example& example, const Shortlist& shortlist) {
    bool all_known = true;
    for (Index c = 0; c < shortlist.size; ++c) {
      const Label label = labeller_.label(shortlist.options[c]);
      example.optimal |= static_cast<unsigned>(label == Label::kOptimal) << c;
      all_known = all_known && label != Label::kUnknown;
    }
    if (all_known && example.optimal != 0) examples.push_back(example);
  }

  Labeller& labeller_;
  const Networks* networks_;
  Draw& draw_;
  Shortlister shortlister_;
};

}  // namespace

Rolled roll_out(const Problem& problem, const Networks* networks, const SolveOptions& options,
                Draw& draw) {
  Labeller labeller(problem, options);
  if (labeller.root().status() != Status::kOptimal) return {};
  Rollout rollout(labeller, networks, draw);
  rollout.run();
  const ListState& state = labeller.state();
  rollout.counts.missed_blocks =
      state.finished() && problem.cost(state.cycles()) == labeller.root().cost ? 0 : 1;
  return {rollout.counts, std::move(rollout.examples)};
}

}  // namespace supersched
