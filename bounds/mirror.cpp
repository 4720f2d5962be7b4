#include "bounds/mirror.hpp"

#include <algorithm>

#include "models/problem_builder.hpp"

namespace supersched {
namespace {

/// Adds the mirror image of a path or, if that is negative, of each of its extensions by one edge.
void add_mirrored(const Problem& problem, Edge path, bool extend, ProblemBuilder& builder) {
  const auto [from, to, length, most] = path;
  const Cycle mirrored = length + problem.kind_of(to).occupancy - problem.kind_of(from).occupancy;
  if (mirrored >= 0) return builder.add_edge({to, from, mirrored});
  if (!extend) return;
  for (const Arc& arc : problem.graph.successors(to)) {
    add_mirrored(problem, {from, arc.node, length + arc.latency}, false, builder);
  }
  for (const Arc& arc : problem.graph.predecessors(from)) {
    add_mirrored(problem, {arc.node, to, length + arc.latency}, false, builder);
  }
}

}  // namespace

Mirror::Mirror(const BoundedProblem& bounded)
    : lag_(std::ranges::max(bounded.problem.kinds, {}, &Kind::occupancy).occupancy) {
  const Problem& block = bounded.problem;
  ProblemBuilder builder(block, {Rule::kPins});  // The heads keep the pins from being earlier.
  for (Index i = 0; i < block.size(); ++i) {
    builder.copy(i).release =
        lag_ + bounded.tails.to_last_exit()[i] - (block.kind_of(i).occupancy - 1);
  }
  const Index start = builder.add(1);
  for (Index i = 0; i < block.size(); ++i) {
    builder.add_edge({i, start, block.kind_of(i).occupancy - 1 + bounded.heads[i]});
    for (const Arc& arc : block.graph.successors(i)) {
      add_mirrored(block, {i, arc.node, arc.latency}, true, builder);
    }
  }
  problem_ = builder.finish({{start, 1}});
  problem_.instruction_count = start;
  problem_.from = 1;
  for (Kind& kind : problem_.kinds) {
    if (kind.occupancy == 1) continue;
    Index kept = 0;
    for (const Reservation use : block.reservations_of(kind)) {
      if (use.offset + use.length < kind.occupancy) continue;
      problem_.reservations[kind.first_reservation + kept++] = {use.resource, 0, kind.occupancy,
                                                                use.amount};
    }
    kind.reservation_count = kept;
  }
  if (!block.known_schedule.empty()) problem_.known_schedule = image(block.known_schedule);
}

Schedule Mirror::image(const Schedule& schedule) const {
  const Cycle end = std::ranges::max(schedule);
  Schedule mirrored;
  for (Index i = 0; i < count_of(schedule); ++i)
    mirrored.push_back(lag_ + end - schedule[i] - (problem_.kind_of(i).occupancy - 1));
  mirrored.push_back(lag_ + end);
  return mirrored;
}

std::vector<Cycle> Mirror::suggestion(const Schedule& mirrored) const {
  std::vector<Cycle> cycles(problem_.instruction_count);
  for (Index i = 0; i < count_of(cycles); ++i) {
    cycles[i] = mirrored.back() - mirrored[i] - (problem_.kind_of(i).occupancy - 1);
  }
  return cycles;
}

}  // namespace supersched
