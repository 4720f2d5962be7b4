#include "workflows/verify_result.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "models/checker.hpp"

namespace supersched {

Verification verify_result(const Block& block, const Machine& machine,
                           const std::optional<ResultLine>& line) {
  if (!line) return {"missing: there is no result for this block"};
  if (line->error) return {"missing: its result is an error: " + *line->error};
  const Result& result = line->result;
  if (result.cycles.empty()) {
    const bool pinned =
        std::ranges::any_of(block.partial.cycles, [](Cycle pin) { return pin != kUnscheduled; });
    if (pinned && (result.status == Status::kInfeasible || result.status == Status::kUnknown)) {
      return {};
    }
    return {"missing: its result has no cycles"};
  }
  const Verdict verdict = check(block, machine, result.cycles, result.order);
  if (!verdict.valid()) return {verdict.broken_rule};
  // Other tools print as few as six digits.
  constexpr double kRelativeTolerance = 1e-5;
  const double tolerance = kRelativeTolerance * verdict.cost;
  if (result.cost && std::abs(*result.cost - verdict.cost) > tolerance) {
    return {fmt::format("cost: the schedule costs {}, not {}", verdict.cost, *result.cost)};
  }
  if (result.lower_bound && *result.lower_bound > verdict.cost + tolerance) {
    return {fmt::format("lower bound: the schedule costs {}, less than {}", verdict.cost,
                        *result.lower_bound)};
  }
  return {.cost = verdict.cost};
}

}  // namespace supersched
