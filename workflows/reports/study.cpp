// Every problem is solved cold. A warm start from the gold schedule would be faster, but it would
// break ties in favour of the true profile, which the scheduler is not meant to know.
#include "workflows/reports/study.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include "solver/schedule_block.hpp"
#include "solver/solve_block.hpp"
#include "workflows/exit_policy.hpp"
#include "workflows/reports/schedule_memo.hpp"

namespace supersched {
namespace {

/// A block's samples depend on its name and the seed, but not on its place in the input.
Draw sampler_for(const Block& block, std::uint64_t seed) {
  constexpr std::uint64_t kFnvPrime = 0x100000001b3;
  for (const char c : block.name) seed = (seed ^ static_cast<unsigned char>(c)) * kFnvPrime;
  return Draw(seed);
}

/// One block on one machine.
class BlockStudy {
 public:
  BlockStudy(const Study& study, const Task& task, const Block& block, const Machine& machine)
      : study_(study),
        task_(task),
        machine_(machine),
        block_(block),
        problem_(make_problem(block, machine)) {}

  Measurement run(ScheduleMemo& memo) {
    run_trials(memo);
    Measurement measurement{.optimum = gold()};
    const auto unproved = std::ranges::count(trials_, Status::kFeasible, [](const Trial& trial) {
      return trial.results->front().status;
    });
    measurement.settled = unproved == 0;
    measurement.details.add("unproved", unproved);
    if (!std::ranges::all_of(trials_, &Trial::complete)) return measurement;

    for (Trial& trial : trials_) {
      for (const Result& result : *trial.results) {
        trial.costs.push_back(true_cost(result.cycles));
        measurement.optimum.offer(trial.costs.back(), result.cycles);
      }
    }
    add_costs(measurement);
    add_worst(measurement);
    return measurement;
  }

 private:
  struct Trial {
    Index scenario;
    const ScheduleMemo::Results* results;
    std::vector<double> costs{};  ///< They are each scheduler's, by the true weights.

    [[nodiscard]] bool complete() const {
      return std::ranges::none_of(*results, [](const Result& r) { return r.cycles.empty(); });
    }
  };

  void run_trials(ScheduleMemo& memo) {
    Draw draw = sampler_for(block_, study_.options.seed);
    for (Index s = 0; s < count_of(study_.scenarios); ++s) {
      for (int trial = 0; trial < study_.scenarios[s].trials; ++trial) {
        Block told = as_told(study_.scenarios[s], draw);
        trials_.push_back({s, &memo.results_for(told, std::bind_front(&BlockStudy::solve, this))});
      }
    }
  }

  [[nodiscard]] Block as_told(const Scenario& scenario, Draw& draw) const {
    Block told = block_;
    if (scenario.policy) apply_exit_policy(told, *scenario.policy);
    if (scenario.reversed) change_branch_chances(told, [](double chance) { return 1 - chance; });
    if (scenario.inputs > 0) {
      change_branch_chances(told, [&](double chance) {
        return study_.profile_error.measure(chance, scenario.inputs, draw);
      });
    }
    return told;
  }

  [[nodiscard]] ScheduleMemo::Results solve(const Block& told) const {
    HeuristicOptions options = study_.options;
    options.limits.cancel = task_.limits.cancel;
    ScheduleMemo::Results results{
        solve_block(told, machine_, {.limits = task_.limits, .seed = options.seed})};
    options.known_bound = results.front().lower_bound.value_or(0);
    for (const Heuristic& heuristic : study_.heuristics) {
      results.push_back(schedule_block(told, machine_, heuristic, options));
    }
    return results;
  }

  [[nodiscard]] double true_cost(const Schedule& cycles) const {
    return problem_.in_cycles(problem_.cost(problem_.for_all_nodes(cycles)));
  }

  /// The first trial is of the perfect profile. It keeps its own result when gold gets more work,
  /// so that all trials had the same limits.
  [[nodiscard]] Optimum gold() const {
    Result best = trials_.front().results->front();
    if (best.status == Status::kFeasible && study_.gold_effort > 1) {
      Limits limits = task_.limits;
      limits.seconds *= study_.gold_effort;
      limits.work = std::min(limits.work, kNoWorkLimit / study_.gold_effort) * study_.gold_effort;
      best = solve_block(block_, machine_, {.limits = limits, .seed = study_.options.seed}, &best);
    }
    Optimum optimum = optimum_from(best);
    if (!optimum.found()) return optimum;
    // With the weights in lowest terms, the last digit may have come out differently.
    optimum.cost = true_cost(optimum.cycles);
    if (optimum.settled) optimum.lower_bound = optimum.cost;
    return optimum;
  }

  void add_costs(Measurement& measurement) const {
    std::vector<std::vector<double>> costs(1 + study_.heuristics.size());
    for (std::size_t s = 0; s < costs.size(); ++s) {
      for (const Trial& trial : trials_) costs[s].push_back(trial.costs[s]);
      if (std::ranges::max(costs[s]) == measurement.optimum.cost) costs[s].clear();
    }
    measurement.details.add_json("costs", json_array(costs, [](const std::vector<double>& row) {
                                   return fmt::format("[{}]", fmt::join(row, ","));
                                 }));
  }

  void add_worst(Measurement& measurement) const {
    const Trial* worst = nullptr;
    Index scheduler = 0;
    double cost = measurement.optimum.cost;
    for (const Trial& trial : trials_) {
      for (Index s = 1; s < count_of(trial.costs); ++s) {
        if (trial.costs[s] > cost) {
          std::tie(worst, scheduler, cost) = std::tuple(&trial, s, trial.costs[s]);
        }
      }
    }
    if (worst == nullptr) return;
    measurement.details.add_json("worst",
                                 JsonLine()
                                     .add("scheduler", study_.heuristics[scheduler - 1].name)
                                     .add("scenario", study_.scenarios[worst->scenario].name)
                                     .add("cost", cost)
                                     .add("cycles", (*worst->results)[scheduler].cycles)
                                     .finish());
  }

  const Study& study_;
  const Task& task_;
  const Machine& machine_;
  const Block& block_;
  Problem problem_;
  std::vector<Trial> trials_;
};

}  // namespace

std::vector<Scenario> study_scenarios(std::span<const double> policies, int trials, bool reversed) {
  std::vector<Scenario> scenarios{{.name = "perfect"},
                                  {.name = "1 input", .inputs = 1, .trials = trials},
                                  {.name = "30 inputs", .inputs = 30, .trials = trials}};
  if (reversed) scenarios.push_back({.name = "reversed", .reversed = true});
  for (const double policy : policies) {
    if (policy < 0 || policy >= 100) {
      throw InputError(fmt::format("a policy must be at least 0 and under 100, not {}", policy));
    }
    if (std::ranges::count(policies, policy) > 1) {
      throw InputError(fmt::format("the policy {} is given twice", policy));
    }
    scenarios.push_back({.name = fmt::format("p={}", policy), .policy = policy});
  }
  return scenarios;
}

std::vector<std::string> Study::scheduler_names() const {
  std::vector<std::string> names{std::string(kExactName)};
  for (const Heuristic& heuristic : heuristics) names.push_back(heuristic.name);
  return names;
}

Job study_job(const Study& study) {
  const auto memo = std::make_shared<ScheduleMemo>();
  return measuring_job(study.machines,
                       [&study, memo](const Task& task, const Block& block, Index m) {
                         memo->turn_to(block, m);
                         return BlockStudy(study, task, block, study.machines[m]).run(*memo);
                       });
}

}  // namespace supersched
