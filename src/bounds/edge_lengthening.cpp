#include "supersched/bounds/edge_lengthening.hpp"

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

Problem with_lengthened_edges(const Problem& problem) {
  std::vector<Edge> edges;
  edges.reserve(problem.graph.edge_count());
  for (Index i = 0; i < problem.size(); ++i) {
    for (const Arc& arc : problem.graph.successors(i)) {
      edges.push_back({i, arc.node, first_clear_distance(problem, i, arc.node, arc.latency)});
    }
  }
  Problem lengthened = problem;
  lengthened.graph = Graph(problem.size(), edges);
  return lengthened;
}

}  // namespace supersched
