#include "heuristics/priorities/balance/selection.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

namespace supersched {
namespace {

bool holds(std::span<const Index> nodes, Index node) {
  return std::ranges::find(nodes, node) != nodes.end();
}

}  // namespace

ExitSelection::ExitSelection(const ListState& state, std::span<const Index> candidates)
    : problem_(&state.problem()), candidates_(candidates) {
  demands_.room = problem_->capacity;
  for (Index r = 0; r < problem_->resource_count(); ++r) {
    demands_.room[r] -= state.resources().taken(r, state.now());
  }
}

bool ExitSelection::admit(const ExitNeeds& needs) {
  Demands joint = demands_;
  if (!add_each(joint, needs)) return false;
  for (Index r = 0; r < problem_->resource_count(); ++r) {
    if (needs.tight(r)) add_one_of(joint, needs, r);
  }
  for (OneOf& one_of : joint.one_of) {
    std::erase_if(one_of.nodes, [&](Index node) { return !can_issue(joint, node); });
    if (one_of.nodes.empty()) return false;
  }
  demands_ = std::move(joint);
  return true;
}

bool ExitSelection::add_each(Demands& demands, const ExitNeeds& needs) const {
  for (const Index node : needs.each()) {
    if (holds(demands.each, node)) continue;
    if (!can_issue(demands, node)) return false;
    demands.each.push_back(node);
    for (const Reservation& use : problem_->reservations_of(node)) {
      if (use.offset == 0) demands.room[use.resource] -= use.amount;
    }
  }
  return true;
}

/// A need that no candidate can meet asks nothing of this choice.
void ExitSelection::add_one_of(Demands& demands, const ExitNeeds& needs, Index resource) const {
  const auto relieves = [&](Index node) { return needs.relieves(node, resource); };
  if (std::ranges::none_of(candidates_, relieves)) return;
  auto one_of = std::ranges::find(demands.one_of, resource, &OneOf::resource);
  if (one_of == demands.one_of.end()) {
    one_of = demands.one_of.insert(one_of, {resource, {candidates_.begin(), candidates_.end()}});
  }
  std::erase_if(one_of->nodes, std::not_fn(relieves));
}

bool ExitSelection::can_issue(const Demands& demands, Index node) const {
  return holds(demands.each, node) ||
         std::ranges::all_of(problem_->reservations_of(node), [&](const Reservation& use) {
           return use.offset > 0 || use.amount <= demands.room[use.resource];
         });
}

std::vector<Index> ExitSelection::wanted() const {
  std::vector<Index> nodes;
  std::ranges::copy_if(demands_.each, std::back_inserter(nodes),
                       [&](Index node) { return holds(candidates_, node); });
  for (const OneOf& one_of : demands_.one_of) {
    nodes.insert(nodes.end(), one_of.nodes.begin(), one_of.nodes.end());
  }
  return nodes;
}

}  // namespace supersched
