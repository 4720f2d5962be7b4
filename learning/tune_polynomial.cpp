#include "workflows/training/tune_polynomial.hpp"

#include <algorithm>
#include <numeric>
#include <thread>

#include <fmt/format.h>

#include "heuristics/learned/spread.hpp"

namespace supersched {
namespace {

constexpr std::size_t kBestStrings = 100;
/// A thread's share must be worth starting it for each string.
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
    constexpr std::size_t kRun = 64;
    for (std::size_t first = share * kRun; first < cases.size(); first += threads * kRun) {
      for (std::size_t c = first; c < std::min(first + kRun, cases.size()); ++c) {
        costs[c] = cases[c].cost(polynomial);
      }
    }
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
                          const TrainingProgress& on_progress) {
  std::vector<TuningCase> cases;
  cases.reserve(set.size());
  for (std::int64_t c = 0; c < set.size(); ++c) {
    cases.emplace_back(make_problem(set.block(c), set.machine(c)));
  }
  const std::size_t used =
      std::clamp<std::size_t>(cases.size() / kFewestCasesPerThread, 1, threads);
  double tried = 0;
  return evolve(options, [&](const Polynomial& polynomial) {
    on_progress(++tried / (1.0 * options.population + options.generations), "scheduling");
    return mean_cost(cases, polynomial, used);
  });
}

Table weights_table(const Evolution& evolution) {
  const std::span<const ScoredPolynomial> best =
      std::span(evolution.population).first(std::min(evolution.population.size(), kBestStrings));
  const double cost = best.front().cost;
  Table table{
      .title = fmt::format("Weights of the best {} strings", best.size()),
      .columns = {"term", "name", "best", "mean", "s.d.", "meaning here"},
      .note = fmt::format("The best string's mean cost is {:.4f} cycles, {:.2f}% under that of the "
                          "best random one. A term with no meaning here is always 0, so its weight "
                          "only drifts.",
                          cost, 100 * (1 - cost / evolution.best_at_start))};
  for (Index t = 0; t < kTermCount; ++t) {
    std::vector<double> weights;
    for (const ScoredPolynomial& string : best) weights.push_back(string.polynomial.weights[t]);
    const Spread spread = spread_of(weights);
    table.rows.push_back({t + 1, term_names()[t].name, Cell::number(weights.front(), 0),
                          Cell::number(spread.mean, 1), Cell::number(spread.deviation, 1),
                          term_names()[t].reading});
  }
  return table;
}

}  // namespace supersched
