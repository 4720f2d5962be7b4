#include <algorithm>

#include <fmt/format.h>

#include "cli/batch_arguments.hpp"
#include "cli/report_arguments.hpp"
#include "cli/terminal.hpp"
#include "formats/model_file.hpp"
#include "models/input_error.hpp"
#include "workflows/regions/region_jobs.hpp"

namespace supersched::cli {
namespace {

class RegionsCommand : public Command {
 public:
  void declare(Options& options) override {
    std::vector<std::string> kind_names;
    kind_names.reserve(kRegionKinds.size());
    for (const RegionKind& kind : kRegionKinds) kind_names.emplace_back(kind.name);
    batch_.default_time_limit = 1;
    batch_.noun = "function";
    batch_.declare_inputs(options, "Functions");
    batch_.declare_machine(options);
    options.add("--kind K", kind_, "The kind of region; --report takes all unless one is given")
        .one_of(kind_names);
    options
        .add("--max-growth F", max_growth_,
             "Tail duplication may make a function F times its size (default: 2 for superblocks, "
             "and 1, which is none, for treegions)")
        .at_least(1)
        .at_most(100);
    options.add("--speculate-loads", speculate_loads_,
                "Loads never trap, and may move above branches (default on the eight-* machines)");
    options.add("--no-speculate-loads", keep_loads_, "Loads stay below their branches");
    options.add("--schedule", schedule_, "Print the scheduled functions instead of their regions");
    options.add("--report", report_, "Print what each kind of region is worth instead");
    options.add("--heuristic H", heuristic_,
                "For --report (default: treegion), or for --schedule in place of the solver");
    batch_.declare_limits(options);
    output_.declare(options, batch_.json);
  }

  ExitStatus run() override {
    refuse_contradictions();
    Machine machine = batch_.machine();
    machine.speculate_loads = (machine.speculate_loads || speculate_loads_) && !keep_loads_;
    if (report_) return report(machine);
    std::optional<Heuristic> heuristic;
    if (!heuristic_.empty()) heuristic = find_heuristic(heuristic_);
    const Job job = schedule_ ? scheduled_function_job(chosen_kind(), machine, heuristic)
                              : region_blocks_job(chosen_kind(), machine);
    return batch_.run("regions", job, [](const Outcome& outcome) { print(outcome.payload); });
  }

 private:
  void refuse_contradictions() const {
    const auto refuse_if = [](bool wrong, const char* message) {
      if (wrong) throw InputError(message);
    };
    refuse_if(kind_.empty() && !report_, "give --kind, or --report to compare all kinds");
    refuse_if(speculate_loads_ && keep_loads_,
              "give only one of --speculate-loads and its opposite");
    refuse_if(schedule_ && report_, "--schedule and --report both print: give only one");
    refuse_if(output_.is_asked_for() && !report_, "--csv, --html and --svg need --report");
    refuse_if(!heuristic_.empty() && !report_ && !schedule_,
              "--heuristic needs --report or --schedule");
    refuse_if(
        max_growth_ && !kind_.empty() && kind_ != kSuperblocks.name && kind_ != kTreegions.name,
        "--max-growth is for superblocks and treegions: the other kinds duplicate nothing");
  }

  [[nodiscard]] RegionKind with_growth(RegionKind kind) const {
    kind.max_growth = max_growth_.value_or(kind.max_growth);
    return kind;
  }

  [[nodiscard]] RegionKind chosen_kind() const {
    return with_growth(*std::ranges::find(kRegionKinds, kind_, &RegionKind::name));
  }

  /// An in-order machine cannot run treegions.
  [[nodiscard]] std::vector<RegionKind> all_kinds(const Machine& machine) const {
    std::vector kinds{kBasicBlocks,
                      kLinearRegions,
                      with_growth(kSuperblocks),
                      kTreegions,
                      with_growth(kDuplicatedTreegions),
                      kDominatorPaths};
    if (machine.in_order) std::erase_if(kinds, [](auto it) { return it.growth == Growth::kAll; });
    return kinds;
  }

  [[nodiscard]] ExitStatus report(const Machine& machine) const {
    output_.check({&machine, 1});
    const Heuristic heuristic = find_heuristic(heuristic_.empty() ? "treegion" : heuristic_);
    RegionStudy study(kind_.empty() ? all_kinds(machine) : std::vector{chosen_kind()});
    const ExitStatus status =
        batch_.run("regions", region_tally_job(study.kinds(), machine, heuristic),
                   [&](const Outcome& outcome) { add_tallies(outcome, study); });
    Report report = study.report(machine, heuristic);
    report.method +=
        fmt::format(" Solver's limit for each region: {}.{}", describe_limits(batch_.limits()),
                    status == ExitStatus::kSuccess ? "" : " Functions in error are left out.");
    output_.write(std::move(report));
    return status;
  }

  BatchArguments batch_;
  std::string kind_;
  std::optional<double> max_growth_;
  bool speculate_loads_ = false;
  bool keep_loads_ = false;
  bool schedule_ = false;
  bool report_ = false;
  std::string heuristic_;
  ReportOutput output_;
};

const Registration<RegionsCommand> kRegions({
    .name = "regions",
    .summary = "Cut profiled functions into basic blocks, superblocks, treegions or other regions",
    .examples = R"(# Form treegions, and schedule them optimally
supersched regions functions.jsonl --kind treegion --machine eight-cons |
    supersched solve - --machine eight-cons
# The functions themselves, with tails duplicated, registers renamed and code moved
supersched regions functions.jsonl --kind treegion --max-growth 2 --machine eight-cons --schedule
# Instructions per cycle and code growth for each kind of region
supersched regions functions.jsonl --machine eight-aggr --report --html regions.html)",
});

}  // namespace
}  // namespace supersched::cli
