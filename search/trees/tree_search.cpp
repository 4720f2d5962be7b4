#include "search/trees/tree_search.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <tuple>

#include "cp/windows/rules.hpp"
#include "cp/windows/window_search.hpp"
#include "heuristics/priorities/treegion.hpp"
#include "search/trees/path_table.hpp"
#include "search/trees/shared_cycles.hpp"

namespace supersched {
namespace {

void post_path_resources(windows::Rules& rules, windows::Model& model) {
  const Problem& problem = model.context().problem;
  std::vector<Index> all(problem.instruction_count);
  std::iota(all.begin(), all.end(), 0);
  rules.post(
      model, all,
      [table = std::make_shared<trees::PathTable>(problem)](
          std::span<Window> windows, Cost /*cost_limit*/, std::uint64_t& ticks) mutable {
        return table->narrow(windows, ticks);
      },
      Gecode::PropCost::linear(Gecode::PropCost::HI, problem.size()));
  for (Index resource = 0; resource < problem.resource_count(); ++resource) {
    if (demands_on(problem, resource).empty()) continue;
    rules.post(
        model, all,
        [shared = trees::SharedCycles(problem, resource)](
            std::span<Window> windows, Cost /*cost_limit*/, std::uint64_t& ticks) mutable {
          return shared.fit(windows, ticks);
        },
        Gecode::PropCost::quadratic(Gecode::PropCost::LO, problem.size()));
  }
}

/// Once the ends are placed, SharedCycles sees nearly every conflict. So they are decided first:
/// the heaviest exit, the branches above it, then the next heaviest.
std::vector<Index> ends_by_weight(const Problem& problem) {
  const std::vector<Segment>& segments = problem.tree.segments;
  std::vector<Weight> heaviest_below(segments.size());
  std::vector<Index> ends;
  for (Index s = count_of(segments) - 1; s >= 0; --s) {
    heaviest_below[s] = std::max(heaviest_below[s], problem.exits[s].weight);
    Weight& above = heaviest_below[std::max(segments[s].parent, 0)];
    above = std::max(above, heaviest_below[s]);
    ends.push_back(segments[s].end);
  }
  std::ranges::sort(ends, std::greater{}, [&](Index end) {
    const Index s = problem.tree.home[end];
    return std::tuple(heaviest_below[s], problem.exits[s].weight, -s);
  });
  return ends;
}

}  // namespace

void search_tree(const Refined& refined, Incumbent& incumbent, Budget& budget) {
  if (const auto paths = run_heuristic({.chooser = treegion_chooser}, refined.problem)) {
    incumbent.offer(*paths, "treegion heuristic");
  }
  windows::Context context{refined.problem, budget};
  windows::Rules rules;
  windows::Model model(context, refined.heads, incumbent.cost_limit());
  rules.post_latencies_and_cost(model, refined.tails);
  post_path_resources(rules, model);
  windows::search_windows(model, incumbent, ends_by_weight(refined.problem));
}

}  // namespace supersched
