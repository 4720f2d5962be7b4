#include "heuristics/priorities/balance/exit_needs.hpp"

#include <algorithm>

namespace supersched {
namespace {

Cycle tail_after(const Reservation& use, Cycle tail) { return tail - use.offset - use.length + 1; }

}  // namespace

ExitNeeds::ExitNeeds(const Problem& problem, Index position, std::span<const Cycle> tails)
    : problem_(&problem),
      position_(position),
      tails_(tails),
      claims_(problem.resource_count()),
      tight_due_(problem.resource_count()),
      tight_tail_(problem.resource_count()) {
  for (Index i = 0; i < problem.size(); ++i) {
    if (tails[i] < 0) continue;
    ancestors_.push_back(i);
    for (const Reservation& use : problem.reservations_of(i)) {
      claims_[use.resource].push_back({i, tail_after(use, tails[i]), use.amount * use.length});
    }
  }
  std::ranges::sort(ancestors_, std::greater{}, [&](Index i) { return std::pair(tails[i], -i); });
  for (std::vector<Claim>& claims : claims_) {
    std::ranges::stable_sort(claims, std::greater{}, &Claim::tail);
  }
}

void ExitNeeds::update(const ListState& state, std::span<const Cycle> heads) {
  due_ = heads[problem_->exits[position_].node];
  for (const Index i : state.available()) due_ = std::max(due_, heads[i] + tails_[i]);
  for (Index r = 0; r < problem_->resource_count(); ++r) bound_by_resource(state, r);
  for (Index r = 0; r < problem_->resource_count(); ++r) {
    if (tight_due_[r] < due_) tight_tail_[r] = kNever;
  }
  each_.clear();
  for (const Index i : ancestors_) {
    if (late(i) > state.now()) break;
    if (state.cycles()[i] == kUnscheduled) each_.push_back(i);
  }
}

/// Hu's bound, the paper's elementary resource constraints: the claims take the free slots from
/// now on, most urgent first.
void ExitNeeds::bound_by_resource(const ListState& state, Index resource) {
  const int capacity = problem_->capacity[resource];
  Cycle cycle = state.now();
  int room = capacity - state.resources().taken(resource, cycle);
  tight_due_[resource] = 0;
  for (const Claim& claim : claims_[resource]) {
    if (state.cycles()[claim.node] != kUnscheduled) continue;
    for (room -= claim.slots; room < 0;) {
      const int taken = state.resources().taken(resource, ++cycle);
      // Past what is in flight, all the cycles but the last can be filled at once.
      const Cycle whole = taken == 0 && room < -capacity ? (-room - 1) / capacity : 0;
      cycle += whole;
      room += (whole + 1) * capacity - taken;
    }
    due_ = std::max(due_, cycle + claim.tail);
    if (room == 0 && cycle + claim.tail > tight_due_[resource]) {
      tight_due_[resource] = cycle + claim.tail;
      tight_tail_[resource] = claim.tail;
    }
  }
}

bool ExitNeeds::relieves(Index node, Index resource) const {
  return std::ranges::any_of(problem_->reservations_of(node), [&](const Reservation& use) {
    return use.resource == resource && tail_after(use, tails_[node]) >= tight_tail_[resource];
  });
}

}  // namespace supersched
