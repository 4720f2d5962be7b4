// Tunes the weights of a polynomial to a training set, by GENITOR.
#include <algorithm>
#include <numeric>
#include <thread>

#include "learning/genitor.hpp"

namespace supersched {
namespace {

/// Threads are started for each polynomial, so each needs enough cases to repay its start.
constexpr std::size_t kFewestCasesPerThread = 500;

struct TuningCase {
  explicit TuningCase(Problem made) : problem(std::move(made)), terms(problem) {}

  /// A schedule that breaks a pin counts as the worst that there can be.
  [[nodiscard]] double cost(const Polynomial& polynomial) const {
    const std::optional<Schedule> schedule = run_chooser(problem, terms.chooser(polynomial));
    return schedule ? problem.in_cycles(problem.cost(*schedule)) : problem.horizon();
  }

  Problem problem;
  TermValues terms;
};

/// The sum is taken in one order, so it is the same for any number of threads.
double mean_cost(std::span<const TuningCase> cases, const Polynomial& polynomial,
                 std::size_t threads) {
  std::vector<double> costs(cases.size());
  const auto work = [&](std::size_t share) {
    for (std::size_t c = share; c < cases.size(); c += threads)
      costs[c] = cases[c].cost(polynomial);
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t share = 1; share < threads; ++share) others.emplace_back(work, share);
    work(0);
  }
  return std::accumulate(costs.begin(), costs.end(), 0.0) / static_cast<double>(costs.size());
}

}  // namespace

Evolution tune_polynomial(const TrainingSet& set, const GenitorOptions& options, int threads,
                          const std::function<void(double share)>& on_progress) {
  std::vector<TuningCase> cases;
  cases.reserve(set.size());
  for (std::int64_t c = 0; c < set.size(); ++c) cases.emplace_back(set.problem(c));
  const std::size_t used =
      std::clamp<std::size_t>(cases.size() / kFewestCasesPerThread, 1, threads);
  double tried = 0;
  return evolve(options, [&](const Polynomial& polynomial) {
    on_progress(++tried / (1.0 * options.population + options.generations));
    return mean_cost(cases, polynomial, used);
  });
}

}  // namespace supersched
