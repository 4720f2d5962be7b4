// Chase et al.'s experiment: schedule with wrong exit weights, and score with the true ones.
#pragma once

#include <string>
#include <vector>

#include "heuristics/heuristic.hpp"
#include "workflows/reports/measured_block.hpp"
#include "workflows/reports/profile_error.hpp"

namespace supersched {

/// What a scheduler is told of the exits. With no more than a name, it is the truth.
struct Scenario {
  std::string name{};
  int inputs = 0;  ///< The profile is measured on this many.
  std::optional<double> policy{};
  bool reversed = false;  ///< The chances of each branch's two ways have changed places.
  int trials = 1;
};

/// Lists the perfect profile, then profile error from 1 and from 30 inputs, the reversed profile if
/// it is wanted, and the policies. Throws InputError unless the policies differ and are under 100.
std::vector<Scenario> study_scenarios(std::span<const double> policies, int trials, bool reversed);

struct Study {
  std::vector<Machine> machines;
  std::vector<Heuristic> heuristics;
  HeuristicOptions options;  ///< Its seed is also that of the sampling and of the exact solver.
  std::vector<Scenario> scenarios;
  ProfileError profile_error;
  Index worst_count = 0;  ///< So many of the worst blocks are listed.
  Index focus = 0;        ///< This scheduler stands out, and the others are compared with it.
  int gold_effort = 1;  ///< A gold schedule that is not proved gets limits this many times larger.

  /// Names the exact solver, and then the heuristics.
  [[nodiscard]] std::vector<std::string> scheduler_names() const;
};

/// Each machine's entry has:
/// - "costs": for each scheduler, its cost in each trial of each scenario; empty where they all
///   equal the best cost. It is missing if the pins left some scheduler with no schedule;
/// - "unproved": how many of the exact solver's schedules were not proved best for what it was
///   told;
/// - "worst": the "scheduler", "scenario", "cost" and "cycles" of the heuristics' worst schedule,
///   unless that is as good as the best.
///
/// The study must outlive the job and the totals.
Job study_job(const Study& study);
std::unique_ptr<MachineTotals> study_totals(const Study& study, const Machine& machine);

}  // namespace supersched
