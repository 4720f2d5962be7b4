// Bringmann's heuristic (Russell, algorithm 3.6). It names no tie-break, so source order decides.
#include "heuristics/dhasy_priority.hpp"
#include "heuristics/priorities/priorities.hpp"

namespace supersched {

Chooser dhasy_chooser(const Problem& problem) {
  std::vector<Cost> priority = dhasy_priorities(problem, earliest_cycles(problem), Tails(problem));
  return choose_greatest(
      [priority = std::move(priority)](const ListState&, Index node) { return priority[node]; });
}

}  // namespace supersched
