// One prover on the whole block, with dominance edges.
//
// With one exit it mostly asks for a schedule at the lower bound, which each refutation raises.
// With several, costs are too finely spaced to step through from below, so it mostly asks for
// anything better than the best.
#pragma once

#include <memory>
#include <optional>

#include "models/share.hpp"
#include "solver/strategies/strategy.hpp"

namespace supersched {

class ExactSearch : public Strategy {
 public:
  using Strategy::Strategy;

  bool run(Slice slice) override;
  [[nodiscard]] std::string summary() const override;

 protected:
  virtual std::unique_ptr<Prover> set_up(Budget& budget);

  std::optional<BoundedProblem> ordered_;  // The prover's problem.

 private:
  std::unique_ptr<Prover> prover_;
  Share descending_{20};
};

/// The same with time running backwards, for a block with one exit.
class MirrorSearch final : public ExactSearch {
 public:
  using ExactSearch::ExactSearch;

  [[nodiscard]] std::string summary() const override {
    return "mirrored " + ExactSearch::summary();
  }

 private:
  std::unique_ptr<Prover> set_up(Budget& budget) override;
};

/// For an engine that finds schedules and proves nothing.
class Improvement final : public Strategy {
 public:
  using Strategy::Strategy;

  bool run(Slice slice) override;
  [[nodiscard]] std::string summary() const override;

 private:
  std::unique_ptr<Prover> prover_;
  int turns_ = 0;
};

}  // namespace supersched
