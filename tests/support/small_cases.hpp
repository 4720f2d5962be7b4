// What the solver's brute-force tests share.
#pragma once

#include <optional>

#include <doctest/doctest.h>

#include "bounds/prover.hpp"
#include "models/checker.hpp"
#include "models/pipeline_order.hpp"
#include "solver/solver.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_cases.hpp"

namespace supersched::testing {

/// Tests limit work, not time.
inline constexpr Limits kNoLimits{.seconds = kNoTimeLimit};

/// The schedule passes the checker, at the cost that the problem gives it.
inline void require_valid(const Case& c, const Problem& problem, const Schedule& schedule) {
  const std::vector<Index> order = problem.has(Rule::kPipeline)
                                       ? pipeline_order(problem, schedule).value()
                                       : std::vector<Index>{};
  const Verdict verdict =
      check(c.block, c.machine, std::span(schedule).first(problem.instruction_count), order);
  REQUIRE(verdict.broken_rule == "");
  REQUIRE(verdict.cost == problem.in_cycles(problem.cost(schedule)));
}

inline void require_optimum(const Case& c, const Problem& problem, const Solution& solution,
                            std::optional<double> optimum) {
  REQUIRE(solution.status() == (optimum ? Status::kOptimal : Status::kInfeasible));
  if (!optimum) return;
  require_valid(c, problem, solution.schedule);
  REQUIRE(problem.in_cycles(problem.cost(solution.schedule)) == *optimum);
  REQUIRE(problem.in_cycles(solution.lower_bound) == *optimum);
}

/// Branch and bound with one prover, and no bounds but those of latencies.
inline Solution solve_with(const Engine& engine, const Problem& problem,
                           const Settings& settings = {}) {
  Budget budget(kNoLimits);
  const BoundedProblem bounded = BoundedProblem::as_given(problem);
  const std::unique_ptr<Prover> prover = engine.make(bounded, settings, budget);
  Solution solution;
  while (!solution.proved()) {
    const Finding finding = prover->find_below(solution.cost, Slice(budget));
    solution.lower_bound = finding.bound;
    if (finding.schedule.empty()) continue;
    solution.schedule = finding.schedule;
    solution.cost = problem.cost(finding.schedule);
  }
  return solution;
}

/// The least cost in the solver's own units; kInfiniteCost if no schedule keeps the pins.
inline Cost least_cost(const Case& c, const Problem& problem) {
  Cost least = kInfiniteCost;
  for_each_tight_schedule(c.block, c.machine, [&](const Schedule& cycles) {
    least = std::min(least, problem.cost(problem.for_all_nodes(cycles)));
  });
  return least;
}

}  // namespace supersched::testing
