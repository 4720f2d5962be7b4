#include "supersched/cp/completer.hpp"

#include "supersched/bounds/edge_lengthening.hpp"
#include "supersched/cp/cycles/applicability.hpp"
#include "supersched/cp/cycles/depth_first.hpp"
#include "supersched/cp/first_schedules.hpp"
#include "supersched/cp/windows/rules.hpp"
#include "supersched/cp/windows/window_search.hpp"

namespace supersched {

struct Completer::State {
  Problem problem;
  SolveOptions options;
  std::optional<Refined> refined{};
  std::optional<cycles::RankedProblem> ranked{};
  std::optional<cycles::DepthFirst> search{};

  Solution complete(const Partial& partial, Budget& budget, Solution known,
                    std::optional<Cost> target) {
    if (!refined) refined.emplace(with_lengthened_edges(problem), budget);
    Problem& pinned = refined->problem;
    pinned.pin(partial);
    Incumbent incumbent(pinned, options, std::move(known), target);
    if (cycles::takes_block(pinned) && cycles::pins_are_past(pinned)) {
      if (!ranked) {
        ranked.emplace(pinned, refined->heads, refined->tails);
        search.emplace(*ranked, options.memory_bytes);
      }
      Schedule schedule = cycles::pinned_cycles(pinned);
      search->improve(cycles::Frontier(*ranked, schedule, pinned.from), schedule, incumbent,
                      budget);
    } else {
      windows::Context context{pinned, budget};
      windows::Rules rules;
      windows::Model model(context, refined->heads, incumbent.cost_limit());
      rules.post_latencies_and_cost(model, refined->tails);
      rules.post_resources(model);
      windows::search_windows(model, incumbent);
    }
    return incumbent.solution();
  }
};

Completer::Completer(const Problem& problem, const SolveOptions& options)
    : state_(std::make_unique<State>(State{problem, options})) {}

Completer::~Completer() = default;

Solution Completer::best(const Partial& partial, Budget& budget, Solution known) {
  return state_->complete(partial, budget, std::move(known), std::nullopt);
}

Solution Completer::reach(const Partial& partial, Cost target, Budget& budget) {
  return state_->complete(partial, budget, {}, target);
}

}  // namespace supersched
