#include "solver/strategies/relaxation.hpp"

#include <fmt/format.h>

#include "heuristics/list_scheduler.hpp"
#include "models/side_constraints.hpp"

namespace supersched {

bool Relaxation::run(Slice slice) {
  Budget& budget = slice.budget();
  if (!relaxed_) {
    Solution known = incumbent_.solution();
    relaxed_.emplace(without_side_constraints(problem_),
                     Solution{std::move(known.schedule), known.cost}, settings_, budget);
  }
  while (!relaxed_->incumbent.done() && !slice.over()) relaxed_->run_round(slice);
  const Solution& solution = relaxed_->incumbent.unshared();
  const std::string_view source = solution.proved() ? solution.proved_by : engine_.technique.name;
  incumbent_.prove(solution.lower_bound, source);
  if (solution.cost < std::min(last_offered_, incumbent_.best_cost())) {
    last_offered_ = solution.cost;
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
