// Solves the problem without its side constraints, where every technique applies.
//
// That bound holds for the problem too, and often it is the optimum. The relaxation's schedule then
// either keeps the side constraints as it is, or shows a guarded list scheduler what is urgent.
#pragma once

#include <optional>

#include "solver/nested_solver.hpp"
#include "solver/strategies/strategy.hpp"

namespace supersched {

inline constexpr Technique kRelaxation{
    "relaxation", kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kTree})};

class Relaxation : public Strategy {
 public:
  using Strategy::Strategy;

  bool run(Slice slice) override;
  [[nodiscard]] std::string summary() const override;

 private:
  std::optional<NestedSolver> relaxed_;
  Cost last_offered_ = kInfiniteCost;
};

}  // namespace supersched
