#include "solver/strategies/relaxation.hpp"

#include <fmt/format.h>

#include "heuristics/list_scheduler.hpp"
#include "models/side_constraints.hpp"
#include "solver/portfolio.hpp"
#include "solver/stages.hpp"

namespace supersched {

/// It starts from its own bounds, since the problem's may rest on the side constraints.
struct Relaxation::Relaxed {
  Relaxed(const Problem& problem, Solution known, const Settings& settings, Budget& budget)
      : bounded(without_side_constraints(problem), settings),
        incumbent(bounded.problem, {std::move(known.schedule), known.cost}),
        portfolio(bounded, incumbent, settings) {
    settle_quickly(bounded, incumbent, settings, budget);
    if (!incumbent.done()) settle_by_heads(bounded, incumbent, settings, budget);
    if (!incumbent.done()) settle_by_tails(bounded, incumbent, settings, budget);
  }

  BoundedProblem bounded;
  Incumbent incumbent;
  Portfolio portfolio;
  Cost last_offered = kInfiniteCost;
};

Relaxation::Relaxation(const BoundedProblem& bounded, Incumbent& incumbent,
                       const Settings& settings, const Engine& engine)
    : Strategy(bounded, incumbent, settings, engine) {}

Relaxation::~Relaxation() = default;

bool Relaxation::run(Slice slice) {
  Budget& budget = slice.budget();
  if (!relaxed_)
    relaxed_ = std::make_unique<Relaxed>(problem_, incumbent_.solution(), settings_, budget);
  while (!relaxed_->incumbent.done() && !slice.over()) relaxed_->portfolio.run_round(slice);
  const Solution& solution = relaxed_->incumbent.unshared();
  const std::string_view source = solution.proved() ? solution.proved_by : engine_.technique.name;
  incumbent_.prove(solution.lower_bound, source);
  if (solution.cost < std::min(relaxed_->last_offered, incumbent_.best_cost())) {
    relaxed_->last_offered = solution.cost;
    const Schedule& wishes = solution.schedule;
    std::optional<Schedule> schedule =
        keeps_side_constraints(problem_, wishes)
            ? wishes
            : list_schedule_by(
                  problem_, [&](Index i) { return -wishes[i]; }, Deadline(&budget));
    if (schedule) incumbent_.offer(std::move(*schedule), source);
  }
  // Once a relaxed schedule costs no more than the problem's bound, it cannot raise that.
  return !solution.proved() && solution.cost > incumbent_.lower_bound();
}

std::string Relaxation::summary() const {
  const bool solved = relaxed_ && relaxed_->incumbent.done();
  return fmt::format("{}: {}", kRelaxation.name, solved ? "solved" : "open");
}

}  // namespace supersched
