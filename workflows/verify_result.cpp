#include "workflows/verify_result.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "formats/machine_file.hpp"
#include "solver/solve_block.hpp"
#include "workflows/certify_block.hpp"

namespace supersched {
namespace {

bool may_have_no_schedule(const Block& block, const Machine& machine) {
  const Problem problem = make_problem(block, machine);
  return problem.has(Rule::kPins) || problem.has_side_constraints();
}

}  // namespace

Verification verify_result(const Block& block, const Machine& machine,
                           const std::optional<ResultLine>& line) {
  if (!line) return {"missing: there is no result for this block"};
  if (line->error) return {"missing: its result is an error: " + *line->error};
  const Result& result = line->result;
  if (result.cycles.empty()) {
    if (may_have_no_schedule(block, machine) &&
        (result.status == Status::kInfeasible || result.status == Status::kUnknown)) {
      return {};
    }
    return {"missing: its result has no cycles"};
  }
  const Verdict verdict =
      check_choosing_options(block, machine, result.cycles, result.order, result.options);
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
  for (const RegisterCount& claim : result.pressure) {
    const auto peak = std::ranges::find(verdict.pressure, claim.file, &RegisterCount::file);
    if (claim.count == (peak == verdict.pressure.end() ? 0 : peak->count)) continue;
    return {fmt::format("pressure: the schedule's peaks are {}, not {}",
                        registers_to_json(verdict.pressure), registers_to_json(result.pressure))};
  }
  return {.cost = verdict.cost, .pressure = verdict.pressure};
}

Verification verify_with_proof(const Block& block, const Machine& machine,
                               const std::optional<ResultLine>& line) {
  Verification found = verify_result(block, machine, line);
  if (!line || (line->result.proof.empty() && !line->result.proved())) return found;
  found.proved = found.valid() && !line->result.proof.empty();
  if (!*found.proved) return found;
  const std::string fault = check_proof(block, machine, line->result);
  return fault.empty() ? found : Verification{.broken_rule = "proof: " + fault, .proved = false};
}

}  // namespace supersched
