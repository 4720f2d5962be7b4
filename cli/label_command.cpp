#include <optional>

#include <fmt/format.h>

#include "cli/batch_arguments.hpp"
#include "cli/terminal.hpp"
#include "formats/block_file.hpp"
#include "formats/model_file.hpp"
#include "formats/record.hpp"
#include "models/input_error.hpp"
#include "solver/label_block.hpp"
#include "workflows/batch/payload.hpp"
#include "workflows/labels/label_output.hpp"

namespace supersched::cli {
namespace {

/// With no proved optimum, there would be about a step for each instruction.
double undecided_steps(const Block& block, const Labels& labels) {
  if (labels.status != Status::kOptimal) return count_of(block.instructions);
  return static_cast<double>(std::ranges::count(labels.steps, false, &Step::decided));
}

class LabelCommand final : public Command {
 public:
  void declare(Options& options) override {
    batch_.declare_inputs(options);
    batch_.declare_machine(options);
    batch_.declare_json(options);
    batch_.declare_limits(options);
    options.add("--heuristic H", heuristic_,
                "Walk by this heuristic's favourite optimal choice, or by a random one with "
                "'random' (default: dhasy)");
    options.add("--follow H", follow_, "Walk by this heuristic's choices, mistakes included");
    options.add("--seed N", label_.solve.seed, "For a random walk");
    options.add("--steps N", steps_, "Label only the first N decisions of each block");
    options.add("--regret", label_.regret, "Also give each non-optimal choice's extra cost");
    options.add("--rows FILE", rows_, "Write a CSV row of features for each ready instruction")
        .writes(OutputKind::kLabels);
    options
        .add("--pairs FILE", pairs_,
             "Write a CSV row for each optimal and non-optimal pair, in both orders")
        .writes(OutputKind::kLabels);
    batch_.declare_total_time(options);
    batch_.declare_saving(options);
  }

  ExitStatus run() override {
    const std::string walk = choose_walk();
    label_.steps = steps_.value_or(label_.steps);
    if (!rows_.empty() || !pairs_.empty()) csv_.emplace(rows_, pairs_, label_.regret);
    const std::string settings =
        fmt::format("label {} {} {} {} {} {}", static_cast<int>(label_.walk), walk,
                    fingerprint(walk), label_.solve.seed, label_.steps, label_.regret);
    const Job job{[this](const Task& task) { return label(task); },
                  [this](const Task& task) { return payload_for(batch_.read_block(task)); }};
    const ExitStatus status = batch_.run_and_print(
        settings, job, [this](const Outcome& outcome) { collect(outcome); },
        [this] { summarize(); });
    if (csv_) csv_->commit();
    return status;
  }

 private:
  /// Returns the heuristic's name.
  std::string choose_walk() {
    if (heuristic_ && follow_) throw InputError("give either --heuristic or --follow, not both");
    std::string name = follow_.value_or(heuristic_.value_or("dhasy"));
    if (follow_) label_.walk = Walk::kFollow;
    if (heuristic_ == "random") {
      label_.walk = Walk::kRandomOptimal;
    } else {
      label_.heuristic = find_heuristic(name);
    }
    return name;
  }

  /// The CSV files are made from the block and its line, so that no worker holds a block's rows.
  [[nodiscard]] std::string payload_for(const Block& block) const {
    std::string bytes;
    pack(bytes, block.name, csv_ ? block_to_json(block, batch_.machine()) : "");
    return bytes;
  }

  Reply label(const Task& task) {
    const Block block = batch_.read_block(task);
    label_.solve.limits = task.limits;
    Labels labels = label_block(block, batch_.machine(), label_);
    if (!task.saved.empty()) labels = better_of(std::move(labels), parse_labels(task.saved));
    return {.line = labels_to_json(block.name, batch_.machine().name, labels, label_.regret),
            .payload = payload_for(block),
            .settled = labels.complete() || labels.status == Status::kInfeasible,
            .stake = block.frequency * undecided_steps(block, labels)};
  }

  void collect(const Outcome& outcome) {
    if (batch_.json && !csv_) return;
    std::string_view block;
    unpack(outcome.payload, last_name_, block);
    last_ = parse_labels(outcome.line);
    tally_.add(last_);
    if (csv_)
      csv_->add(outcome.index, parse_block({.text = block}, batch_.machine()), batch_.machine(),
                last_.steps);
  }

  void summarize() const {
    print(to_terminal(tally_.blocks == 1 ? walk_table(last_name_, last_)
                                         : tally_.table(batch_.machine().name)));
  }

  BatchArguments batch_;
  LabelOptions label_;
  std::optional<std::string> heuristic_;
  std::optional<std::string> follow_;
  std::optional<std::uint64_t> steps_;
  std::string rows_;
  std::string pairs_;

  std::optional<LabelCsv> csv_;
  LabelTally tally_;
  std::string last_name_;
  Labels last_;
};

const Registration<LabelCommand> kLabelCommand(
    {.name = "label",
     .summary = "Label each choice of a list scheduler as optimal or not",
     .examples =
         "# Every decision in one block\n"
         "supersched label example.json --machine realistic-2 --regret\n"
         "# Training data, with all features\n"
         "supersched label zlib.jsonl --machine realistic-4 --rows rows.csv\n"
         "# Where a heuristic goes wrong\n"
         "supersched label zlib.jsonl --machine realistic-4 --follow critical-path --json"});

}  // namespace
}  // namespace supersched::cli
