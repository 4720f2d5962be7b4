#include "solver/strategies/close_gap.hpp"

#include <algorithm>
#include <numeric>

namespace supersched {
namespace {

Cost cost_to_beat(const Incumbent& incumbent, Aim aim) {
  const Cost limit = incumbent.cost_limit();
  // With a target or with no schedule, only the loosest question is of interest.
  if (aim == Aim::kAnyBetter || incumbent.has_target() || limit == kInfiniteCost) return limit;
  Weight step = 0;  // Every cost is a multiple of it.
  for (const Exit& exit : incumbent.problem().exits) step = std::gcd(step, exit.weight);
  const Cost bound = incumbent.lower_bound();
  const Cost steps = aim == Aim::kAtBound ? 0 : (limit - bound) / 4 / std::max<Weight>(step, 1);
  return std::min(limit, bound + (steps + 1) * step);
}

}  // namespace

bool close_gap(Prover& prover, const Engine& engine, Incumbent& incumbent, Aim aim, Slice slice) {
  while (!incumbent.done()) {
    const Cost cost = cost_to_beat(incumbent, aim);
    Finding finding = prover.find_below(cost, slice);
    incumbent.prove(finding.bound, engine.technique.name);
    if (finding.schedule.empty()) {
      if (finding.bound < cost) break;
      continue;
    }
    const bool answers = incumbent.problem().cost(finding.schedule) < cost;
    incumbent.offer(std::move(finding.schedule), engine.technique.name);
    if (!answers) return false;
  }
  return true;
}

}  // namespace supersched
