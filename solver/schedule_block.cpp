#include "solver/schedule_block.hpp"

#include "solver/solve_block.hpp"

namespace supersched {

Result schedule_block(const Block& block, const Machine& machine, const Heuristic& heuristic,
                      const HeuristicOptions& options) {
  const Stopwatch stopwatch;
  const Problem problem = make_problem(block, machine);
  HeuristicOptions rest = options;
  rest.limits.seconds -= stopwatch.seconds();
  Result result;
  if (std::optional<Schedule> schedule = run_heuristic(heuristic, problem, rest)) {
    result = checked_result(block, machine, problem, std::move(*schedule));
  }
  result.seconds = stopwatch.seconds();
  return result;
}

}  // namespace supersched
