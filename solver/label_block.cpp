#include "solver/label_block.hpp"

#include <algorithm>
#include <random>
#include <stdexcept>

#include "heuristics/catalog.hpp"
#include "models/checked.hpp"
#include "solver/labels/labeller.hpp"
#include "solver/solve_block.hpp"

namespace supersched {
namespace {

/// A heuristic that searches makes its choices by the schedule that it finds.
Chooser retracing_chooser(const Heuristic& heuristic, const Problem& problem, std::uint64_t seed) {
  constexpr Limits kRepeatable{.seconds = kNoTimeLimit, .work = 20'000};
  return [found = run_heuristic(heuristic, problem, {kRepeatable, seed})
                      .value_or(Schedule(problem.size()))](
             const ListState& state, std::span<const Index> candidates) -> Choice {
    const Index next = best_by(candidates, [&](Index i) { return -found[i]; });
    return found[next] > state.now() ? Choice{} : next;
  };
}

Chooser chooser_for_walk(const Problem& problem, const LabelOptions& options) {
  if (options.walk == Walk::kRandomOptimal) {
    return [random = std::minstd_rand(options.solve.seed)](
               const ListState&, std::span<const Index> candidates) mutable {
      return candidates[random() % candidates.size()];
    };
  }
  static const Heuristic dhasy = builtin_heuristic("dhasy");
  const Heuristic& heuristic = options.heuristic ? *options.heuristic : dhasy;
  return heuristic.chooser ? heuristic.chooser(problem)
                           : retracing_chooser(heuristic, problem, options.solve.seed);
}

Step label_step(Labeller& labeller, std::vector<Index>& ready) {
  ready.assign(labeller.state().ready().begin(), labeller.state().ready().end());
  std::ranges::sort(ready);
  Step step{.cycle = labeller.state().now()};
  for (const Index i : ready) {
    const Label label = labeller.label(i);
    (label == Label::kOptimal      ? step.optimal
     : label == Label::kNonOptimal ? step.non_optimal
                                   : step.unknown)
        .push_back(i);
  }
  step.wait = labeller.label(std::nullopt);
  return step;
}

void add_regrets(Labeller& labeller, Step& step) {
  for (const Index i : step.non_optimal) step.regrets.push_back(labeller.regret(i));
  if (step.wait == Label::kOptimal) step.wait_regret = 0;
  if (step.wait == Label::kNonOptimal) step.wait_regret = labeller.regret(std::nullopt);
}

/// The known optimum always vouches for some choice, so with no optimal instruction, waiting is.
Choice optimal_choice(const Chooser& choose, const ListState& state, const Step& step) {
  if (step.optimal.empty()) return std::nullopt;
  const Choice choice = choose(state, step.optimal);
  return choice || step.wait == Label::kOptimal ? choice : step.optimal.front();
}

std::vector<Step> walk_block(Labeller& labeller, const LabelOptions& options) {
  const ListState& state = labeller.state();
  const Chooser choose = chooser_for_walk(state.problem(), options);
  std::vector<Step> steps;
  steps.reserve(std::min<std::uint64_t>(options.steps, state.problem().size()));
  std::vector<Index> ready;
  while (steps.size() < options.steps && labeller.running()) {
    if (labeller.is_overdue() && !steps.empty() && !steps.back().decided()) break;
    Step& step = steps.emplace_back(label_step(labeller, ready));
    if (options.regret) add_regrets(labeller, step);
    step.chosen = options.walk == Walk::kFollow ? choose(state, state.ready())
                                                : optimal_choice(choose, state, step);
    if (!step.chosen && !state.can_wait()) step.chosen = ready.front();  // As ListState::wait().
    labeller.take(step.chosen);
  }
  return steps;
}

}  // namespace

Labels label_block(const Block& block, const Machine& machine, const LabelOptions& options) {
  const Stopwatch stopwatch;
  const Problem problem = make_problem(block, machine);
  require_labellable(block, problem);
  Labeller labeller(problem, options.solve, stopwatch);
  Labels labels{.status = labeller.root().status()};
  if (!labeller.root().schedule.empty()) {
    labels.cost = checked_result(block, machine, problem, labeller.root().schedule).cost;
  }
  if (labels.status == Status::kOptimal) labels.steps = walk_block(labeller, options);
  if (options.walk != Walk::kFollow && labels.status == Status::kOptimal &&
      labeller.state().finished() &&
      problem.cost(labeller.state().cycles()) != labeller.root().cost) {
    throw InternalError("a walk of optimal choices missed the optimum");
  }
  labels.seconds = stopwatch.seconds();
  return labels;
}

}  // namespace supersched
