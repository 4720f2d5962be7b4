// Most questions go to one prover, whose nogoods all of them share. That prover can have no
// dominance edges, which hold only from the state that they were derived for. So a question that it
// does not decide quickly goes to the whole solver, with the state as its pins.
#include "solver/completer.hpp"

#include "solver/portfolio.hpp"
#include "solver/stages.hpp"
#include "solver/strategies/close_gap.hpp"

namespace supersched {
namespace {

/// About what setting up the whole solver would cost.
std::uint64_t ticks_for_shared_prover(const Problem& problem) {
  constexpr std::uint64_t kTicksPerPair = 20;
  constexpr std::uint64_t kOverheadInNodes = 50;
  const std::uint64_t size = problem.size() + kOverheadInNodes;
  return kTicksPerPair * size * size;
}

}  // namespace

Completer::Completer(const Problem& problem, const SolveOptions& options)
    : problem_(&problem), settings_(settings_of(options).share(2)), pinned_(problem, settings_) {}

Solution Completer::best(const Partial& partial, Budget& budget, Solution known) {
  return complete(partial, budget, std::move(known), std::nullopt);
}

Solution Completer::reach(const Partial& partial, Cost target, Budget& budget) {
  return complete(partial, budget, {}, target);
}

Solution Completer::complete(const Partial& partial, Budget& budget, Solution known,
                             std::optional<Cost> target) {
  Problem& problem = pinned_.problem;
  problem.pin(partial);
  Incumbent incumbent(problem, std::move(known), {}, target);
  const auto settle = [&] {
    pinned_.heads = earliest_cycles(problem);
    settle_quickly(pinned_, incumbent, settings_, budget);
  };
  // A caller with a target has tried the cheap ways already.
  target ? refute_broken_pins(problem, incumbent) : settle();
  if (incumbent.done() || budget.exhausted()) return std::move(incumbent).take();

  if (const Engine& engine = choose_engine(problem, settings_); &engine != engine_) {
    if (!bounded_) bounded_.emplace(*problem_, settings_, budget);
    engine_ = &engine;
    prover_ = engine.make(*bounded_, settings_, budget);
  }
  prover_->start_from(problem);
  close_gap(*prover_, *engine_, incumbent, Aim::kAnyBetter,
            Slice(budget).first(ticks_for_shared_prover(problem)));

  if (target && !incumbent.done() && !budget.exhausted()) settle();
  run_later_stages(pinned_, incumbent, settings_, 1, budget);
  return std::move(incumbent).take();
}

}  // namespace supersched
