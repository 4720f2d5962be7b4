#include <fmt/format.h>

#include "cli/report_arguments.hpp"
#include "workflows/reports/study.hpp"

namespace supersched::cli {
namespace {

class StudyCommand final : public Command {
 public:
  StudyCommand() { arguments_.batch.default_time_limit = 1; }

  void declare(Options& options) override {
    arguments_.declare(options,
                       "Built-in names, or files from train or tune (default: dhasy, g-star)");
    options.add("--policy P...", policies_, "The percentages of the fixed policies").several();
    options.add("--trials N", trials_, "How many profiles to sample, of each kind")
        .at_least(1)
        .at_most(1000);
    options.add("--reversed", reversed_,
                "Also try the profile in which every branch favours its other way");
    options
        .add("--gold-effort N", gold_effort_,
             "Give a gold schedule that the limits leave open N times as much")
        .at_least(1);
    options.add("--branch-samples FILE", samples_,
                "Your own distributions: a line for each branch, with an array of percentages");
  }

  ExitStatus run() override {
    const auto samples =
        samples_.empty() ? builtin_branch_samples() : read_branch_samples(samples_);
    Study study{arguments_.batch.machines(),    arguments_.heuristics({"dhasy", "g-star"}),
                arguments_.heuristic_options(), study_scenarios(policies_, trials_, reversed_),
                ProfileError(samples),          arguments_.worst};
    study.focus = arguments_.focus_among(study.scheduler_names());
    study.gold_effort = gold_effort_;
    std::string method = fmt::format(
        "Each scheduler is told the true exit weights (perfect), weights as if profiled on 1 or 30 "
        "inputs ({} trials each), or that every side exit is taken p% of the time. Its schedules "
        "are scored with the true weights.",
        trials_);
    std::string settings =
        fmt::format("{} policies {} trials {}", fmt::join(study.scheduler_names(), ","),
                    fmt::join(policies_, ","), trials_);
    if (reversed_) {
      method += " In the reversed profile, the chances of each branch's two ways change places.";
      settings += " reversed";
    }
    if (gold_effort_ > 1) {
      method += fmt::format(" The gold standard had {} times the solver's limit.", gold_effort_);
      settings += fmt::format(" gold-effort {}", gold_effort_);
    }
    return arguments_.run({
        .report = {.command = "study",
                   .title = "What a wrong or missing profile costs",
                   .method = method},
        .settings = settings,
        .reads = {samples_},
        .job = study_job(study),
        .totals = std::bind_front(study_totals, std::cref(study)),
    });
  }

 private:
  ReportArguments arguments_;
  std::vector<double> policies_{0, 1, 25, 50, 75, 90};
  int trials_ = 10;
  bool reversed_ = false;
  int gold_effort_ = 1;
  std::string samples_;
};

const Registration<StudyCommand> kStudy({
    .name = "study",
    .summary = "Measure what an inaccurate profile, or none, costs each scheduler",
    .examples = R"(
        # Chase et al.'s experiment, with a page of plots
        supersched study blocks.jsonl -m realistic-1 realistic-4 --html study.html
        # Other policies, and your own branches' behaviour
        supersched study blocks.jsonl -m ideal-2 --policy 10 50 --branch-samples branches.jsonl
        # Treegions, whose preferred path may turn out to be the wrong one
        supersched study trees.jsonl -m eight-cons --heuristic treegion dhasy --reversed)",
});

}  // namespace
}  // namespace supersched::cli
