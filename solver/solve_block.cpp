#include "solver/solve_block.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "models/checked.hpp"
#include "models/checker.hpp"
#include "models/input_error.hpp"
#include "models/option_search.hpp"
#include "models/pipeline_order.hpp"
#include "models/scratch.hpp"
#include "solver/stages.hpp"

namespace supersched {
namespace {

/// By cycle, and within a cycle in the graph's order.
std::vector<Index> emission_order(const Problem& problem, const Schedule& schedule) {
  if (problem.has(Rule::kPipeline)) return pipeline_order(problem, schedule).value();
  Scratch<Index> next_place(std::ranges::max(schedule) + 2);
  for (Index i = 0; i < problem.instruction_count; ++i) ++next_place[schedule[i] + 1];
  for (std::size_t c = 1; c < next_place.size(); ++c) next_place[c] += next_place[c - 1];
  std::vector<Index> order(problem.instruction_count);
  for (const Index i : problem.graph.order()) {
    if (i < problem.instruction_count) order[next_place[schedule[i]]++] = i;
  }
  return order;
}

Solution restore(const Block& block, const Machine& machine, const Problem& problem,
                 const Result& earlier) {
  if (!earlier.cycles.empty()) {
    if (const Verdict verdict =
            check(block, machine, earlier.cycles, earlier.order, earlier.options);
        !verdict.valid()) {
      throw InputError("the saved schedule is not valid: " + verdict.broken_rule);
    }
  }
  return solution_of(problem, earlier);
}

}  // namespace

Solution solution_of(const Problem& problem, const Result& result) {
  Solution known;
  if (!result.cycles.empty()) {
    known.schedule = problem.for_all_nodes(result.cycles);
    known.cost = problem.cost(known.schedule);
  }
  // The bound was rounded to a double, so give up more than the rounding can have added.
  constexpr long double kRoundingMargin = 1 - 0x1p-50L;
  const long double bound = kRoundingMargin * result.lower_bound.value_or(0) / problem.in_cycles(1);
  if (!(bound >= 0 && bound <= static_cast<long double>(known.cost))) {
    throw InputError("the saved bound is negative, or above the saved schedule's cost");
  }
  known.lower_bound = static_cast<Cost>(std::ceil(bound));
  return known;
}

Result checked_result(const Block& block, const Machine& machine, const Problem& problem,
                      Schedule schedule) {
  Result result{.status = Status::kFeasible, .order = emission_order(problem, schedule)};
  result.cycles = std::move(schedule);
  result.cycles.resize(problem.instruction_count);
  if (problem.options)
    result.options = choose_options(problem, result.cycles, kNoWorkLimit).value_or(result.options);
  Verdict verdict = check(block, machine, result.cycles, result.order, result.options);
  if (!verdict.valid()) {
    throw InternalError("a schedule failed the checker: " + verdict.broken_rule);
  }
  result.cost = verdict.cost;
  result.pressure = std::move(verdict.pressure);
  return result;
}

Verdict check_choosing_options(const Block& block, const Machine& machine,
                               std::span<const Cycle> cycles, std::span<const Index> order,
                               std::span<const Index> options) {
  Verdict verdict = check(block, machine, cycles, order, options);
  if (!verdict.broken_rule.ends_with(kNoOptionGiven) || std::ranges::max(cycles) >= kNever)
    return verdict;
  const auto chosen = choose_options(make_problem(block, machine), cycles);
  return chosen ? check(block, machine, cycles, order, *chosen)
                : Verdict{"unit: no options are given, and none that fit these cycles were found"};
}

Result solve_block(const Block& block, const Machine& machine, const SolveOptions& options,
                   const Result* earlier) {
  const Stopwatch stopwatch;
  BoundedProblem bounded(block, machine, settings_of(options));
  const Problem& problem = bounded.problem;
  Solution solution = solve_in_place(
      bounded, options,
      earlier != nullptr ? restore(block, machine, problem, *earlier) : Solution{}, stopwatch);
  const Status status = solution.status();
  Result result = solution.schedule.empty()
                      ? Result{}
                      : checked_result(block, machine, problem, std::move(solution.schedule));
  result.status = status;
  result.proved_by = solution.proved_by;
  if (status == Status::kOptimal) {
    result.lower_bound = result.cost;
  } else if (status != Status::kInfeasible) {
    result.lower_bound = problem.in_cycles(solution.lower_bound);
  }
  result.seconds = stopwatch.seconds();
  return result;
}

Result bound_block(const Block& block, const Machine& machine, const Limits& limits) {
  Budget budget(limits);
  BoundedProblem bounded(block, machine, {});
  // Once a schedule meets a cheap bound, no dearer one can be higher.
  Incumbent incumbent(bounded.problem, {});
  for (const auto stage : {settle_quickly, settle_by_registers, settle_by_heads, settle_by_tails}) {
    stage(bounded, incumbent, {}, budget);
    if (incumbent.done() || budget.exhausted()) break;
  }
  return {.lower_bound = bounded.problem.in_cycles(bounded.lower_bound()),
          .seconds = budget.seconds()};
}

}  // namespace supersched
