#include "proofs/claims.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace supersched {
namespace {

/// A schedule's cost in the units of a proof's bound.
Cost whole_cost(const Block& block, const Machine& machine, const Schedule& cycles) {
  const std::vector<Exit> exits = exits_of(block);
  Cost cost = 0;
  for (const auto [node, weight] : exits) cost += Cost{weight} * cycles[node];
  for (Index i = 0; exits.empty() && i < count_of(cycles); ++i) {
    const Cycle occupancy = machine.ignore_occupancy ? 1 : block.instructions[i].occupancy;
    cost = std::max(cost, Cost{cycles[i]} + occupancy);
  }
  return cost;
}

}  // namespace

double bound_in_cycles(const Block& block, Cost bound) {
  Weight total = 0;
  for (const Exit& exit : exits_of(block)) total += exit.weight;
  return static_cast<double>(static_cast<long double>(bound) /
                             static_cast<long double>(std::max<Weight>(total, 1)));
}

std::string claim_fault(const Block& block, const Machine& machine, const Proof& proof,
                        const Result& result) {
  if (!proof.bound) return {};  // If there is no schedule, every bound is true.
  if (result.status == Status::kInfeasible) return "it is of a bound, and not of infeasibility";
  const double shown = bound_in_cycles(block, *proof.bound);
  if (result.status == Status::kOptimal) {
    const Cost cost = whole_cost(block, machine, result.cycles);
    if (cost > *proof.bound) {
      return fmt::format("it is of a bound of {}, but the schedule costs {}", shown,
                         bound_in_cycles(block, cost));
    }
  }
  // This only allows for the last digit of a double, which another processor may round otherwise.
  constexpr double kRounding = 1 + 0x1p-51;
  if (result.lower_bound.value_or(0) > shown * kRounding)
    return fmt::format("it is of a bound of {}, not {}", shown, *result.lower_bound);
  return {};
}

}  // namespace supersched
