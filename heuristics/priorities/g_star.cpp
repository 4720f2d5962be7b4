// G* (Chekuri et al.), as Chase et al. state it. The critical-path heuristic schedules the block.
// An exit's rank is its cycle there, divided by the weight of it and the exits before it. Exits
// are then retired lowest rank first, each with those of its predecessors that are left.
//
// Russell's example takes the highest rank first, which retires the least deserving exit; we do
// not. His algorithm 3.4 gives the tie-break: an instruction's cycle in the critical-path schedule
// of its own part of the graph.
#include <numeric>

#include "heuristics/priorities/first_exits.hpp"
#include "heuristics/priorities/priorities.hpp"
#include "models/problem_builder.hpp"

namespace supersched {
namespace {

/// Schedules `members` by the critical-path heuristic as if they were all there is, and notes their
/// cycles. They are in source order, and all lead to one exit among them.
void schedule_alone(const Problem& whole, std::span<const Index> members, Schedule& cycles) {
  ProblemBuilder builder(whole, kRulesThatGStarIgnores);
  for (const Index i : members) builder.copy(i).release = 1;
  builder.copy_edges();
  Problem part = builder.finish({});
  part.from = 1;
  part.exits = {{part.graph.order().back(), 1}};
  const Schedule alone = run_chooser(part, critical_path_chooser(part)).value();
  for (const Index i : members) cycles[i] = alone[builder.copy_of(i)];
}

/// The exits that are retired in their own right, in order. Any other has an exit of lower rank
/// after it, and goes with that one. Of equal ranks the first exit is taken.
std::vector<Index> retired_exits(const Problem& problem, const Schedule& cycles) {
  std::vector<Cost> weight_so_far;
  weight_so_far.reserve(problem.exits.size());
  Cost sum = 0;
  for (const Exit& exit : problem.exits) weight_so_far.push_back(sum += exit.weight);
  const auto ranks_lower = [&](Index a, Index b) {
    return cycles[problem.exits[a].node] * weight_so_far[b] <
           cycles[problem.exits[b].node] * weight_so_far[a];
  };
  std::vector<Index> retired;
  for (Index k = 0; k < count_of(problem.exits); ++k) {
    while (!retired.empty() && ranks_lower(k, retired.back())) retired.pop_back();
    retired.push_back(k);
  }
  return retired;
}

}  // namespace

Chooser g_star_chooser(const Problem& problem) {
  Schedule cycles(problem.size());
  std::vector<Index> all(problem.size());
  std::iota(all.begin(), all.end(), 0);
  schedule_alone(problem, all, cycles);

  const std::vector<Index> retired = retired_exits(problem, cycles);
  std::vector<Index> part_of(problem.size());
  if (retired.size() > 1) {
    const std::vector<Index> first = first_exits(problem);
    std::vector<std::vector<Index>> parts(retired.size());
    for (const Index i : all) {
      part_of[i] =
          static_cast<Index>(std::ranges::lower_bound(retired, first[i]) - retired.begin());
      parts[part_of[i]].push_back(i);
    }
    for (const std::vector<Index>& part : parts) {
      if (!part.empty()) schedule_alone(problem, part, cycles);
    }
  }
  return choose_greatest(
      [part_of = std::move(part_of), cycles = std::move(cycles)](const ListState&, Index node) {
        return std::pair(-part_of[node], -cycles[node]);
      });
}

}  // namespace supersched
