#pragma once

#include <cmath>
#include <limits>

#include <doctest/doctest.h>

#include "solver/labels/labels.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_pipelines.hpp"
#include "tests/support/side_constraints.hpp"

namespace supersched::testing {

inline constexpr double kNoSchedule = std::numeric_limits<double>::infinity();

/// A walk as the block's own `partial`, so that brute force can judge each choice.
class ReferenceWalk {
 public:
  explicit ReferenceWalk(Case c, bool has_side_constraints = false)
      : case_(std::move(c)),
        solve_(has_side_constraints     ? exhaustive_optimum
               : case_.machine.in_order ? brute_force_pipeline_optimum
                                        : brute_force_optimum) {
    case_.block.partial.cycles.resize(case_.block.instructions.size(), kUnscheduled);
  }

  void start_step(Cycle cycle) { case_.block.partial.from = cycle; }
  void take(Choice choice) { case_.block = after(choice); }
  [[nodiscard]] double optimum() const { return least_cost(case_.block); }
  [[nodiscard]] double regret(Choice choice) const { return least_cost(after(choice)) - optimum(); }
  [[nodiscard]] Label label(Choice choice) const {
    return regret(choice) < 1e-13 ? Label::kOptimal : Label::kNonOptimal;
  }

 private:
  [[nodiscard]] Block after(Choice choice) const {
    Block block = case_.block;
    choice ? block.partial.cycles[*choice] = block.partial.from : ++block.partial.from;
    if (choice && case_.machine.in_order) block.partial.order.push_back(*choice);
    return block;
  }
  [[nodiscard]] double least_cost(const Block& block) const {
    return solve_(block, case_.machine).value_or(kNoSchedule);
  }

  Case case_;
  std::optional<double> (*solve_)(const Block&, const Machine&);
};

inline void check_regret(Regret found, double expected) {
  REQUIRE(found.has_value());
  CHECK((found == expected || std::abs(found.value_or(-1) - expected) < 1e-9));
}

}  // namespace supersched::testing
