#include <fmt/format.h>

#include "cli/report_arguments.hpp"
#include "cli/terminal.hpp"
#include "heuristics/catalog.hpp"
#include "solver/solve_block.hpp"
#include "workflows/reports/compare.hpp"

namespace supersched::cli {
namespace {

class CompareCommand final : public Command {
 public:
  void declare(Options& options) override {
    arguments_.declare(
        options,
        "Built-in names, or files from train or tune (default: all built in but sweany-beaty)");
    options.add("--results NAME=FILE", results_,
                "Add your own scheduler's results, which are verified first");
    options.add("--solved FILE", solved_, "Reuse the results that solve --output saved");
  }

  ExitStatus run() override {
    ReportPlan plan{.report = {.command = "compare", .title = "Schedulers against the optimum"}};
    Comparison comparison = load(plan);
    const std::vector<std::string> names = comparison.scheduler_names();
    bool faulty = false;
    comparison.focus = arguments_.focus_among(names, results_.empty() ? "" : names.front());
    comparison.on_fault = [&](std::string_view fault) {
      complain(fault);
      faulty = true;
    };
    plan.settings = fmt::format("{}", fmt::join(names, ","));
    plan.job = compare_job(comparison);
    plan.totals = std::bind_front(compare_totals, std::cref(comparison));
    const ExitStatus status = arguments_.run(std::move(plan));
    return faulty ? ExitStatus::kSomeFailed : status;
  }

 private:
  Comparison load(ReportPlan& plan) const {
    Comparison comparison{.machines = arguments_.batch.machines(),
                          .heuristics = arguments_.heuristics(names_compared_by_default()),
                          .options = arguments_.heuristic_options(),
                          .worst_count = arguments_.worst};
    for (const std::string& text : results_) {
      const std::size_t equals = text.find('=');
      if (equals == 0 || equals == std::string::npos || equals + 1 == text.size()) {
        throw InputError(fmt::format("--results takes NAME=FILE, not '{}'", text));
      }
      const std::string& path = plan.reads.emplace_back(text.substr(equals + 1));
      OutsideScheduler& outsider =
          comparison.outsiders.emplace_back(OutsideScheduler{text.substr(0, equals)});
      for (const Machine& machine : comparison.machines)
        outsider.results.emplace_back(path, machine.name);
    }
    comparison.solve_settings.resize(comparison.machines.size());
    if (solved_.empty()) return comparison;
    comparison.solved = SavedSolves(plan.reads.emplace_back(solved_));
    plan.report.method =
        "Results from --solved are used only where their checksums match the block and the "
        "machine.";
    for (std::size_t m = 0; m < comparison.machines.size(); ++m) {
      for (const std::uint64_t seed : {SolveOptions{}.seed, arguments_.seed}) {
        const std::string own = fmt::format("solve seed {} without ", seed);
        comparison.solve_settings[m].push_back(
            checksum(arguments_.batch.full_settings(own, {&comparison.machines[m], 1})));
      }
    }
    return comparison;
  }

  ReportArguments arguments_;
  std::vector<std::string> results_;
  std::string solved_;
};

const Registration<CompareCommand> kCompare({
    .name = "compare",
    .summary = "Measure how far heuristics and your own scheduler are from optimal",
    .examples = R"(
        # Every heuristic on two machines, with a page of plots
        supersched compare blocks.jsonl -m realistic-1 realistic-4 --html report.html
        # Your own scheduler beside them, reusing optima that you have
        supersched compare blocks.jsonl -m ideal-2 --results mine=mine.jsonl --solved best.jsonl)",
});

}  // namespace
}  // namespace supersched::cli
