#include "cli/learning_arguments.hpp"
#include "cli/terminal.hpp"
#include "workflows/training/tune_polynomial.hpp"

namespace supersched::cli {
namespace {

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
    genitor_.seed = arguments_.seed;
    ProgressBar bar;
    const Evolution evolution =
        tune_polynomial(set, genitor_, arguments_.batch.jobs,
                        [&](double share, std::string_view stage) { bar.show(share, stage); });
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
