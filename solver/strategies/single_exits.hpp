// For a block with several exits: solves for each exit alone.
//
// Every schedule holds a schedule of an exit's ancestors, so the optimum of those is a bound on
// that exit. One exit opens the door to the mirror and to sharper tails, which see the late
// conflicts that a search over all exits meets again in every branch. Effort goes to the exits that
// the best schedule leaves furthest above their bounds, by weight.
#pragma once

#include <memory>
#include <vector>

#include "solver/nested_solver.hpp"
#include "solver/strategies/strategy.hpp"

namespace supersched {

inline constexpr Technique kSingleExits{"exit-floors", {Rule::kPins}};

class SingleExits : public Strategy {
 public:
  using Strategy::Strategy;

  bool run(Slice slice) override;
  [[nodiscard]] std::string summary() const override;

 private:
  struct Progress {
    std::unique_ptr<NestedSolver> alone;
    std::vector<Index> nodes;  // Which of the block's each of its nodes is.
    std::uint64_t ticks = 0;
    bool solved = false;
  };

  [[nodiscard]] std::optional<Index> most_promising() const;
  void work_on(Index exit, Slice slice);

  std::vector<Progress> exits_ = std::vector<Progress>(problem_.exits.size());
};

}  // namespace supersched
