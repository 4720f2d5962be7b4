#include "cli/report_arguments.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "formats/model_file.hpp"

namespace supersched::cli {
namespace {

/// Annealing takes about this many steps in its default time.
constexpr std::uint64_t kAnnealingSteps = 100'000;

std::string describe_each_limit(const std::map<std::string, std::int64_t>& results_by_limits) {
  std::string limits;
  for (const auto& [text, count] : results_by_limits) {
    limits += fmt::format(
        " Exact solver's limit for {}: {}.",
        results_by_limits.size() == 1 ? "each" : fmt::format("{} of the results", count), text);
  }
  return limits;
}

}  // namespace

void ReportArguments::declare(Options& options, const std::string& heuristics_help) {
  batch.gives_verdict = true;
  batch.declare_inputs(options);
  batch.declare_machines(options);
  options.add("--heuristic H...", heuristic_names, heuristics_help).several();
  batch.declare_limits(options);
  options.add("--seed N", seed, "Seeds all that is random");
  output.declare(options, batch.json);
  options.add("--focus NAME", focus,
              "The scheduler that stands out, and that the others are compared with (default: the "
              "first that you name, else dhasy)");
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

Index ReportArguments::focus_among(const std::vector<std::string>& names,
                                   std::string_view usual) const {
  if (usual.empty()) usual = heuristic_names.empty() ? "dhasy" : heuristic_names.front().c_str();
  const auto name = std::ranges::find(names, focus.empty() ? usual : focus);
  if (name == names.end()) {
    throw InputError(
        fmt::format("--focus must be one of {}, not '{}'", fmt::join(names, ", "), focus));
  }
  return static_cast<Index>(name - names.begin());
}

ExitStatus ReportArguments::run(ReportPlan plan) const {
  std::vector<std::unique_ptr<MachineTotals>> totals;
  for (const Machine& machine : batch.machines()) {
    // Sections and saved results know a machine by its name.
    if (std::ranges::count(batch.machines(), machine.name, &Machine::name) > 1) {
      throw InputError(fmt::format("two machines are called '{}'", machine.name));
    }
    totals.push_back(plan.totals(machine));
  }
  output.check(batch.machines());
  Report& report = plan.report;
  std::string settings = fmt::format("{} {} seed {} annealing {}", report.command, plan.settings,
                                     seed, describe_limits(heuristic_options().limits));
  if (!batch.output.empty()) {
    for (const std::string& path : plan.reads) settings += ' ' + fingerprint(path);
    for (const std::string& path : heuristic_names) settings += ' ' + fingerprint(path);
  }

  std::int64_t blocks = 0;
  std::map<std::string, std::int64_t> results_by_limits;
  const Sink sink = [&](const Outcome& outcome) {
    for_each_machine(outcome, [&](Index machine, const MeasuredBlock& block) {
      totals[machine]->add(block);
      ++results_by_limits[block.limits];
    });
    ++blocks;
  };
  const auto write = [&](const std::string& coverage) {
    report.method =
        fmt::format("Blocks: {}.{} Seed: {}.{}{}", coverage, describe_each_limit(results_by_limits),
                    seed, report.method.empty() ? "" : " ", report.method);
    for (const auto& of_machine : totals) report.sections.push_back(of_machine->section());
    output.write(std::move(report));
  };
  try {
    const ExitStatus status = batch.run(settings, plan.job, sink);
    write(fmt::format("{}{}", blocks,
                      status == ExitStatus::kSuccess ? "" : ", leaving out those in error"));
    return status;
  } catch (const Interrupted&) {
    write(fmt::format("only {}, since the run was interrupted", blocks));
    throw;
  }
}

}  // namespace supersched::cli
