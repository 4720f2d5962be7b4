#include "models/subproblem.hpp"

#include <algorithm>

#include "models/problem_builder.hpp"

namespace supersched {

Subproblem ancestors_of(const Problem& problem, Index exit, std::span<const Cycle> tails) {
  ProblemBuilder builder(problem);
  std::vector<Index> nodes;
  for (const Index i : problem.graph.order()) {
    if (tails[i] < 0) continue;
    builder.copy(i);
    nodes.push_back(i);
  }
  builder.copy_edges();
  return {builder.finish({{builder.copy_of(exit), 1}}), std::move(nodes)};
}

Subproblem cycles_of(const Problem& problem, const Schedule& schedule, Cycle first, Cycle end) {
  ProblemBuilder builder(problem, {Rule::kPins});
  std::vector<Index> nodes;
  Cycle from = first;
  for (const Index i : problem.graph.order()) {
    const bool inside = schedule[i] + problem.kind_of(i).occupancy > first && schedule[i] < end;
    if (!inside || i >= problem.instruction_count) continue;
    Cycle& release = builder.copy(i).release;
    release = std::max(release, std::min(first, schedule[i]));
    for (const auto [before, latency] : problem.graph.predecessors(i)) {
      if (builder.copy_of(before) == kNoNode)
        release = std::max(release, schedule[before] + latency);
    }
    from = std::min(from, release);
    nodes.push_back(i);
  }
  builder.copy_edges();

  const Index rest = builder.add(from);
  for (const Index i : nodes) {
    Cycle to_rest = std::min(problem.kind_of(i).occupancy, end - schedule[i]);
    for (const auto [after, latency] : problem.graph.successors(i)) {
      if (schedule[after] >= end) to_rest = std::max(to_rest, latency - (schedule[after] - end));
    }
    builder.add_edge({builder.copy_of(i), rest, to_rest});
  }

  std::vector<Exit> exits;
  Weight later = 0;
  for (const auto [exit, weight] : problem.exits) {
    if (const Index copy = builder.copy_of(exit); copy != kNoNode && exit != problem.last_exit()) {
      // The exit that ordered the two may have been left out.
      if (!exits.empty()) builder.add_edge({exits.back().node, copy, 0});
      exits.push_back({copy, weight});
    } else if (schedule[exit] >= first) {
      later += weight;
    }
  }
  exits.push_back({rest, later});
  Problem part = builder.finish(std::move(exits));
  part.from = from;
  return {std::move(part), std::move(nodes)};
}

}  // namespace supersched
