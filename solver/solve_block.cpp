#include "solver/solve_block.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "bounds/lower_bound.hpp"
#include "models/checker.hpp"
#include "models/input_error.hpp"
#include "models/pipeline_order.hpp"

namespace supersched {
namespace {

/// By cycle, and within a cycle in the graph's order.
std::vector<Index> emission_order(const Problem& problem, const Schedule& schedule) {
  if (problem.pipeline) return pipeline_order(problem, schedule).value();
  std::vector<Index> next_place(std::ranges::max(schedule) + 2);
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
  Solution known;
  if (!earlier.cycles.empty()) {
    if (const Verdict verdict = check(block, machine, earlier.cycles, earlier.order);
        !verdict.valid()) {
      throw InputError("the saved schedule is not valid: " + verdict.broken_rule);
    }
    known.schedule = problem.for_all_nodes(earlier.cycles);
    known.cost = problem.cost(known.schedule);
  }
  // The saved bound was rounded to a double, so give up more than the rounding can have added.
  constexpr long double kRoundingMargin = 1 - 0x1p-50L;
  const long double bound =
      kRoundingMargin * earlier.lower_bound.value_or(0) / problem.in_cycles(1);
  known.lower_bound = std::min(static_cast<Cost>(std::ceil(bound)), known.cost);
  return known;
}

}  // namespace

Result checked_result(const Block& block, const Machine& machine, const Problem& problem,
                      Schedule schedule) {
  Result result{.status = Status::kFeasible, .order = emission_order(problem, schedule)};
  result.cycles = std::move(schedule);
  result.cycles.resize(problem.instruction_count);
  const Verdict verdict = check(block, machine, result.cycles, result.order);
  if (!verdict.valid()) {
    throw std::logic_error("internal error: a schedule failed the checker: " + verdict.broken_rule);
  }
  result.cost = verdict.cost;
  return result;
}

Result solve_block(const Block& block, const Machine& machine, const SolveOptions& options,
                   const Result* earlier) {
  const Stopwatch stopwatch;
  Problem problem = make_problem(block, machine);
  Solution solution = solve_in_place(
      problem, options,
      earlier != nullptr ? restore(block, machine, problem, *earlier) : Solution{}, stopwatch);
  const Status status = solution.status();
  Result result;
  if (!solution.schedule.empty()) {
    result = checked_result(block, machine, problem, std::move(solution.schedule));
  }
  result.status = status;
  if (status == Status::kOptimal) {
    result.lower_bound = result.cost;
  } else if (status != Status::kInfeasible) {
    result.lower_bound = problem.in_cycles(solution.lower_bound);
  }
  result.seconds = stopwatch.seconds();
  return result;
}

Result bound_block(const Block& block, const Machine& machine) {
  const Stopwatch stopwatch;
  const Problem problem = make_problem(block, machine);
  // With no work allowed, the solver tries only its cheapest bounds. If a schedule meets one of
  // those, no dearer one can be higher.
  const Solution quick = solve(problem, {.limits = {.work = 0}});
  const bool met = quick.status() == Status::kOptimal;
  const double bound = problem.in_cycles(met ? quick.cost : lower_bound(problem));
  return {.lower_bound = bound, .seconds = stopwatch.seconds()};
}

}  // namespace supersched
