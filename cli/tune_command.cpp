#include <fmt/format.h>

#include "cli/learning_arguments.hpp"
#include "cli/terminal.hpp"
#include "heuristics/learned/spread.hpp"
#include "learning/genitor.hpp"
#include "workflows/output/table.hpp"

namespace supersched::cli {
namespace {

constexpr std::size_t kBestStrings = 100;

/// This is the paper's table: each weight's mean and standard deviation over the best strings.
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
    const auto weight_in = [&](Index string) { return best[string].polynomial.weights[t]; };
    const Spread spread = spread_of(count_of(best), weight_in);
    table.rows.push_back({t + 1, term_names()[t].name, Cell::number(weight_in(0), 0),
                          Cell::number(spread.mean, 1), Cell::number(spread.deviation, 1),
                          term_names()[t].reading});
  }
  return table;
}

class TuneCommand final : public Command {
 public:
  void declare(Options& options) override {
    constexpr int kLargestPopulation = 1'000'000;
    arguments_.declare(options);
    options.add("--population N", genitor_.population, "Strings of 24 weights")
        .at_least(2)
        .at_most(kLargestPopulation);
    options.add("--generations,--work-limit N", genitor_.generations,
                "Children to breed, one at a time");
  }

  ExitStatus run() override {
    const TrainingSet set = arguments_.read_blocks();
    genitor_.seed = arguments_.selection.seed;
    ProgressBar bar;
    const Evolution evolution = tune_polynomial(
        set, genitor_, arguments_.batch.jobs, [&](double share) { bar.show(share, "scheduling"); });
    print_line(to_terminal(weights_table(evolution)));
    arguments_.save(evolution.population.front().polynomial, set);
    return ExitStatus::kSuccess;
  }

 private:
  LearningArguments arguments_;
  GenitorOptions genitor_;
};

const Registration<TuneCommand> kTuneCommand(
    {.name = "tune",
     .summary = "Tune the weights of a 24-term priority by a genetic algorithm",
     .examples =
         "# Tune, then compare with DHASY on a program that was left out\n"
         "supersched tune corpus --machine realistic-4 --leave-out lua -o tuned.json\n"
         "supersched schedule corpus/lua.jsonl --machine realistic-4 --heuristic tuned.json"});

}  // namespace
}  // namespace supersched::cli
