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

inline constexpr Technique kGuidedSearch{"guided-search", {Rule::kPins}};

class ExactSearch : public Strategy {
 public:
  using Strategy::Strategy;

  bool run(Slice slice) override;
  [[nodiscard]] std::string summary() const override;

 protected:
  /// Whether to make a new prover now, given the ticks of all its turns so far.
  [[nodiscard]] virtual bool is_due(std::uint64_t ticks) const;
  virtual std::unique_ptr<Prover> set_up(Budget& budget);

  std::optional<BoundedProblem> ordered_;  // The prover's problem.
  std::unique_ptr<Prover> prover_;

 private:
  std::uint64_t ticks_ = 0;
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

/// The same without dominance edges, trying the nodes in the order of the best schedule. In a wide
/// block that order keeps every unit fed, which urgency alone does not. So the search has only to
/// mend the places where that schedule loses a cycle. It starts afresh from each better one.
class GuidedSearch final : public ExactSearch {
 public:
  using ExactSearch::ExactSearch;

  /// A smaller block gains more from dominance edges, which it can afford at once.
  static bool fits(const Problem& problem) {
    constexpr Index kFewestNodes = 200;
    return problem.size() >= kFewestNodes;
  }

  [[nodiscard]] std::string summary() const override { return "guided " + ExactSearch::summary(); }

 private:
  [[nodiscard]] bool is_due(std::uint64_t ticks) const override;
  std::unique_ptr<Prover> set_up(Budget& budget) override;

  Cost guide_cost_ = kInfiniteCost;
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
