// It runs the command's own job and totals, without the batch's workers.
#include "library/compare.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "formats/model_file.hpp"
#include "heuristics/catalog.hpp"
#include "library/arguments.hpp"
#include "workflows/reports/compare.hpp"

namespace supersched {
namespace {

std::vector<SchedulerScore> scores_in(const ReportSection& section) {
  const Table& summary = std::ranges::find(section.tables, "summary", &ReportTable::id)->table;
  std::vector<SchedulerScore> scores;
  for (const std::vector<Cell>& row : summary.rows) {
    const auto number = [&](std::string_view column) {
      return row.at(std::ranges::find(summary.columns, column) - summary.columns.begin()).value;
    };
    const auto count = [&](std::string_view column) {
      return static_cast<std::int64_t>(number(column).value_or(0));
    };
    scores.push_back({row.front().text, count("optimal"), count("non-optimal"), count("undecided"),
                      count("missing"), number("mean %"), number("max %"), number("cycles lost"),
                      number("seconds")});
  }
  return scores;
}

}  // namespace

struct Comparer::Run {
  [[nodiscard]] const Machine& machine() const { return comparison.machines.front(); }

  [[nodiscard]] Heuristic heuristic_for(const Scheduler& scheduler) const {
    Heuristic found;
    if (scheduler.policy) {
      found.search = [this, policy = scheduler.policy](const Problem& problem, const auto&) {
        const Schedule cycles = schedule(block, machine(), policy).cycles;
        return cycles.empty() ? std::nullopt : std::optional(problem.for_all_nodes(cycles));
      };
    } else {
      found = find_heuristic(scheduler.heuristic.empty() ? scheduler.name : scheduler.heuristic);
    }
    found.name = scheduler.name;
    return found;
  }

  Comparison comparison;
  Limits limits;
  Job job{};
  std::unique_ptr<MachineTotals> totals{};
  Block block{};  // The one in hand.
  std::int64_t added = 0;
};

Comparer::Comparer(const Machine& machine, std::span<const Scheduler> schedulers,
                   const Limits& limits, const CompareSettings& settings)
    : run_(std::make_unique<Run>(Run{.comparison = {.machines = {machine},
                                                    .options = {settings.annealing, settings.seed},
                                                    .solve_settings = {{}},
                                                    .worst_count = std::max(0, settings.worst)},
                                     .limits = limits})) {
  validate(machine);
  std::vector<Heuristic>& heuristics = run_->comparison.heuristics;
  for (const Scheduler& scheduler : schedulers)
    heuristics.push_back(run_->heuristic_for(scheduler));
  if (schedulers.empty()) {
    std::ranges::copy_if(builtin_heuristics(), std::back_inserter(heuristics),
                         &Heuristic::compared_by_default);
    run_->comparison.focus = static_cast<Index>(
        std::ranges::find(heuristics, "dhasy", &Heuristic::name) - heuristics.begin());
  }
  run_->job = compare_job(run_->comparison);
  run_->totals = compare_totals(run_->comparison, run_->machine());
}

Comparer::~Comparer() = default;

void Comparer::add(const Block& block) {
  Run& run = *run_;
  run.block = completed(block, run.machine());
  const std::string text = block_to_json(run.block, run.machine());
  const Reply reply =
      run.job.run({.index = run.added, .record = {.text = text}, .limits = run.limits});
  for_each_machine({.line = reply.line, .payload = reply.payload},
                   [&](Index, const MeasuredBlock& measured) { run.totals->add(measured); });
  ++run.added;
}

CompareReport Comparer::report() const {
  if (run_->added == 0) throw InputError("there are no blocks to compare");
  const Report report{
      .command = "compare",
      .title = "Schedulers against the optimum",
      .method = fmt::format("Blocks: {}. Exact solver's limit for each: {}. Seed: {}.", run_->added,
                            describe_limits(run_->limits), run_->comparison.options.seed),
      .sections = {run_->totals->section()}};
  return {scores_in(report.sections.front()), to_terminal(report), to_json(report), to_csv(report),
          to_html(report)};
}

CompareReport compare(std::span<const Block> blocks, const Machine& machine,
                      const std::vector<Scheduler>& schedulers, const Limits& limits,
                      const CompareSettings& settings) {
  Comparer comparer(machine, schedulers, limits, settings);
  for (const Block& block : blocks) {
    within("block", block.name, [&] { comparer.add(block); });
    if (limits.cancel != nullptr && limits.cancel->load()) break;
  }
  return comparer.report();
}

}  // namespace supersched
