#include "bounds/edge_lengthening.hpp"

namespace supersched {

Cycle first_clear_distance(const Problem& problem, Index from, Index to, Cycle distance) {
  if (distance >= problem.kind_of(from).occupancy || !problem.on_path_to(from, to)) return distance;
  for (const Reservation& first : problem.reservations_of(from)) {
    for (const Reservation& second : problem.reservations_of(to)) {
      const Cycle clear = first.offset + first.length - second.offset;
      const bool collide = first.resource == second.resource &&
                           first.amount + second.amount > problem.capacity[first.resource] &&
                           distance < clear &&
                           distance + second.offset + second.length > first.offset;
      if (collide) return first_clear_distance(problem, from, to, clear);
    }
  }
  return distance;
}

void lengthen_edges(Problem& problem) {
  if (!kLengthening.applies_to(problem)) return;
  problem.graph.set_latencies([&](const Edge& edge) {
    // Nearly every edge is long enough already, and this spares it the call.
    if (edge.latency >= problem.kind_of(edge.from).occupancy) return edge.latency;
    return first_clear_distance(problem, edge.from, edge.to, edge.latency);
  });
}

Problem with_lengthened_edges(Problem problem) {
  lengthen_edges(problem);
  return problem;
}

}  // namespace supersched
