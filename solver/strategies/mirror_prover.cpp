#include "solver/strategies/mirror_prover.hpp"

#include "bounds/dominance.hpp"
#include "bounds/mirror.hpp"
#include "heuristics/justifier.hpp"
#include "models/checked.hpp"

namespace supersched {
namespace {

BoundedProblem prepared(const Mirror& mirror, const Schedule& guide, const Settings& settings,
                        Budget& budget) {
  BoundedProblem bounded(mirror.problem(), settings, budget);
  if (guide.empty()) return with_dominance(bounded, settings, budget);
  bounded.guide = mirror.image(guide);
  return bounded;
}

class MirrorProver final : public Prover {
 public:
  MirrorProver(const BoundedProblem& block, const Settings& settings, const Engine& engine,
               Budget& budget)
      : weight_(block.problem.exits.front().weight),
        mirror_(block),
        ordered_(prepared(mirror_, block.guide, settings, budget)),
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

std::unique_ptr<Prover> mirror_prover(const BoundedProblem& block, const Settings& settings,
                                      const Engine& engine, Budget& budget) {
  return std::make_unique<MirrorProver>(block, settings, engine, budget);
}

}  // namespace supersched
