#include "cli/report_arguments.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "cli/output_files.hpp"
#include "cli/terminal.hpp"
#include "formats/model_file.hpp"

namespace supersched::cli {
namespace {

/// Annealing takes about this many steps in its default time.
constexpr std::uint64_t kAnnealingSteps = 100'000;

/// Sections and saved results know a machine by its name.
void require_distinct_names(const std::vector<Machine>& machines) {
  for (const Machine& machine : machines) {
    if (std::ranges::count(machines, machine.name, &Machine::name) > 1) {
      throw InputError(fmt::format("two machines are called '{}'", machine.name));
    }
  }
}

}  // namespace

void ReportArguments::declare(Options& options, const std::string& heuristics_help) {
  batch.gives_verdict = true;
  batch.declare_inputs(options);
  batch.declare_machines(options);
  options.add("--heuristic H...", heuristic_names, heuristics_help).several();
  batch.declare_limits(options);
  options.add("--seed N", seed, "Seeds all that is random");
  options.add("--json", batch.json, "Print the tables as one JSON object");
  options.add("--csv", csv, "Print the tables as CSV, a line for each cell");
  options.add("--html FILE", html, "Also write a self-contained page, with plots and schedules")
      .writes(OutputKind::kPage);
  options.add("--worst N", worst, "How many of the worst blocks to show").at_most(1000);
  options
      .add("--annealing-time S", annealing_time,
           "Annealing's seconds for each block (default 0.1, or with --work-limit 100,000 steps)")
      .advanced();
  batch.declare_saving(options);
}

std::vector<Heuristic> ReportArguments::heuristics(const std::vector<std::string>& defaults) const {
  const std::vector<std::string>& names = heuristic_names.empty() ? defaults : heuristic_names;
  std::vector<Heuristic> found;
  for (const std::string& name : names) {
    if (std::ranges::count(names, name) > 1) {
      throw InputError(fmt::format("the heuristic '{}' is given twice", name));
    }
    // Two files may hold heuristics of one name.
    found.emplace_back(find_heuristic(name)).name = name;
  }
  return found;
}

HeuristicOptions ReportArguments::heuristic_options() const {
  HeuristicOptions options{.seed = seed};
  if (annealing_time) {
    options.limits.seconds = *annealing_time;
  } else if (batch.work_limit) {
    options.limits = {.seconds = kNoTimeLimit, .work = kAnnealingSteps};
  }
  return options;
}

std::string ReportArguments::settings(const ReportPlan& plan) const {
  std::string text = fmt::format("{} {} seed {} annealing {}", plan.report.command, plan.settings,
                                 seed, describe_limits(heuristic_options().limits));
  if (batch.output.empty()) return text;
  for (const auto& paths : {plan.reads, heuristic_names}) {
    for (const std::string& path : paths) text += ' ' + fingerprint(path);
  }
  return text;
}

ExitStatus ReportArguments::run(ReportPlan plan) const {
  if (csv && batch.json) throw InputError("--csv and --json both print: give only one");
  require_distinct_names(batch.machines());
  std::int64_t blocks = 0;
  std::map<std::string, std::int64_t> results_by_limits;
  const Sink sink = [&](const Outcome& outcome) {
    for_each_machine(outcome, [&](Index machine, const MeasuredBlock& block) {
      plan.add(machine, block);
      ++results_by_limits[block.limits];
    });
    ++blocks;
  };
  try {
    const ExitStatus status = batch.run(settings(plan), plan.job, sink);
    write(plan,
          fmt::format("Blocks: {}{}.", blocks,
                      status == ExitStatus::kSuccess ? "" : ", leaving out those in error"),
          results_by_limits);
    return status;
  } catch (const Interrupted&) {
    write(plan, fmt::format("Blocks: only {}, since the run was interrupted.", blocks),
          results_by_limits);
    throw;
  }
}

void ReportArguments::write(ReportPlan& plan, const std::string& coverage,
                            const std::map<std::string, std::int64_t>& results_by_limits) const {
  std::string limits;
  for (const auto& [text, count] : results_by_limits) {
    limits += fmt::format(
        " Exact solver's limit for {}: {}.",
        results_by_limits.size() == 1 ? "each" : fmt::format("{} of the results", count), text);
  }
  Report& report = plan.report;
  report.method = fmt::format("{}{} Seed: {}.{}{}", coverage, limits, seed,
                              report.method.empty() ? "" : " ", report.method);
  for (Index m = 0; m < count_of(batch.machines()); ++m) report.sections.push_back(plan.section(m));
  // The page comes first, since a reader of the tables may close the pipe early.
  if (!html.empty()) write_file(html, to_html(report));
  print(batch.json ? to_json(report) : (csv ? to_csv(report) : to_terminal(report)));
}

}  // namespace supersched::cli
