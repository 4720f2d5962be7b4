#include "supersched/cp/trees/tree_search.hpp"

#include <memory>
#include <numeric>

#include "supersched/cp/trees/path_table.hpp"
#include "supersched/cp/trees/shared_cycles.hpp"
#include "supersched/cp/windows/rules.hpp"
#include "supersched/cp/windows/window_search.hpp"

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
    if (tasks_on(problem, resource).empty()) continue;
    rules.post(
        model, all,
        [shared = trees::SharedCycles(problem, resource)](
            std::span<Window> windows, Cost /*cost_limit*/, std::uint64_t& ticks) mutable {
          return shared.fit(windows, ticks);
        },
        Gecode::PropCost::quadratic(Gecode::PropCost::LO, problem.size()));
  }
}

}  // namespace

void search_tree(const Refined& refined, Incumbent& incumbent, Budget& budget) {
  windows::Context context{refined.problem, budget};
  windows::Rules rules;
  windows::Model model(context, refined.heads, incumbent.cost_limit());
  rules.post_latencies_and_cost(model, refined.tails);
  post_path_resources(rules, model);
  windows::search_windows(model, incumbent);
}

}  // namespace supersched
