#include "heuristics/priorities/treegion.hpp"

#include "heuristics/dhasy_priority.hpp"

namespace supersched {
namespace {

/// Each leaf ends a path, and so does each other exit that may be taken.
std::vector<Index> paths_through_tree(const Problem& problem) {
  const std::vector<Segment>& segments = problem.tree.segments;
  std::vector<Index> below(segments.size());
  for (Index s = count_of(segments) - 1; s >= 0; --s) {
    below[s] += below[s] == 0 || problem.exits[s].weight > 0 ? 1 : 0;
    if (s > 0) below[segments[s].parent] += below[s];
  }
  std::vector<Index> paths(problem.size());
  for (Index i = 0; i < problem.instruction_count; ++i) paths[i] = below[problem.tree.home[i]];
  return paths;
}

/// A superblock does not say where an instruction comes from: take the first exit that needs it.
std::vector<Index> paths_through_spine(const Problem& problem, const Tails& tails) {
  std::vector<Index> paths(problem.size());
  for (Index k = 0; k < count_of(problem.exits); ++k) {
    if (problem.exits[k].weight == 0 && k + 1 < count_of(problem.exits)) continue;
    for (Index i = 0; i < problem.size(); ++i) paths[i] += tails.to_exit(k)[i] >= 0 ? 1 : 0;
  }
  return paths;
}

}  // namespace

Chooser treegion_chooser(const Problem& problem) {
  return treegion_chooser_by(problem, Tails(problem));
}

Chooser treegion_chooser_by(const Problem& problem, const Tails& tails) {
  return choose_greatest(
      [paths = problem.has(Rule::kTree) ? paths_through_tree(problem)
                                        : paths_through_spine(problem, tails),
       ties = dhasy_priorities(problem, earliest_cycles(problem), tails)](
          const ListState&, Index node) { return std::pair(paths[node], ties[node]); });
}

}  // namespace supersched
