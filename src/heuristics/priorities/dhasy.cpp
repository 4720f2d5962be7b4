#include "supersched/heuristics/dhasy_priority.hpp"
#include "supersched/heuristics/priorities/priorities.hpp"

namespace supersched {

Chooser dhasy_chooser(const Problem& problem) {
  return choose_greatest(
      [priority = dhasy_priorities(problem, earliest_cycles(problem), Tails(problem))](
          const ListState&, Index node) { return priority[node]; });
}

}  // namespace supersched
