#include "cli/learning_arguments.hpp"
#include "cli/output_files.hpp"
#include "cli/terminal.hpp"
#include "learning/tree_text.hpp"
#include "models/input_error.hpp"
#include "workflows/training/trainers.hpp"

namespace supersched::cli {
namespace {

class TrainCommand final : public Command {
 public:
  void declare(Options& options) override {
    arguments_.declare(options);
    options.add("--model KIND", model_, "The thesis's decision tree, or the network of 'learned'")
        .one_of({"tree", "network"});
    options.add("--work-limit N", limits_.work, "Search steps for labelling each block");
    options.add("--time-limit S", seconds_,
                "Also limit the seconds for each block, so that the file may vary");
    options
        .add("--validation GROUP", tree_.validation_groups,
             "Groups that choose the tree's features (default: about a quarter of the blocks)")
        .several();
    options.add("--cpp FILE", cpp_, "Also write the tree as a C++ function")
        .writes(OutputKind::kCpp);
    options.add("--beam-width N", tree_.beam.width, "Sets of features kept at each level")
        .at_least(1)
        .advanced();
    options.add("--max-features N", tree_.beam.depth, "The most features in the tree")
        .at_least(1)
        .at_most(kMostTreeFeatures)
        .advanced();
    options.add("--pairs-per-block N", tree_.pairs_per_block, "The most pairs to draw from a block")
        .at_least(1)
        .advanced();
    options.add("--rounds N", rounds_, "Rounds of labelling and fitting for the network")
        .at_least(1)
        .advanced();
  }

  ExitStatus run() override {
    if (model_ == "network" && (!cpp_.empty() || !tree_.validation_groups.empty())) {
      throw InputError("--cpp and --validation are only for --model tree");
    }
    const TrainingSet set = arguments_.read_blocks();
    limits_.seconds = seconds_.value_or(kNoTimeLimit);
    ProgressBar bar;
    const TrainingRun run{arguments_.batch.jobs, limits_, arguments_.selection.seed,
                          [&](double share, std::string_view stage) { bar.show(share, stage); }};
    const auto [model, tables] =
        model_ == "tree" ? train_tree(set, tree_, run) : train_network(set, rounds_, run);
    for (const Table& table : tables) print_line(to_terminal(table));
    const auto* const tree = std::get_if<SharedTree>(&model);
    if (tree != nullptr)
      print_line("The tree, for an instruction i and the best so far, j\n" + tree_as_rules(**tree));
    arguments_.save(model, set);
    if (tree != nullptr && !cpp_.empty()) write_file(cpp_, tree_as_cpp(**tree));
    return ExitStatus::kSuccess;
  }

 private:
  LearningArguments arguments_;
  std::string model_ = "tree";
  Limits limits_{.work = 3000};
  std::optional<double> seconds_;
  TreeTraining tree_;
  std::string cpp_;
  int rounds_ = 20;
};

const Registration<TrainCommand> kTrainCommand(
    {.name = "train",
     .summary = "Learn a heuristic from optimal schedules",
     .examples =
         "# A decision tree, also as C++\n"
         "supersched train corpus --machine ideal-4 --leave-out lua -o tree.json --cpp tree.hpp\n"
         "# A network like that of 'learned', for your own machine\n"
         "supersched train corpus --machine my-cpu.json --model network -o network.json"});

}  // namespace
}  // namespace supersched::cli
