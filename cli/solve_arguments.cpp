#include "cli/solve_arguments.hpp"

#include <fmt/format.h>

#include "cli/log.hpp"
#include "cli/result_printer.hpp"
#include "formats/result_file.hpp"

namespace supersched::cli {

void SolveArguments::declare(Options& options) {
  const auto techniques = technique_names();
  arguments_.declare_machine(options);
  arguments_.declare_limits(options);
  arguments_.declare_total_time(options);
  arguments_.declare_json(options);
  arguments_.declare_inputs(options);
  arguments_.declare_saving(options);
  arguments_.declare_exit_policy(options);
  options.add("--engine NAME", engine_, "With gecode, only the Gecode model searches")
      .one_of({"auto", "gecode"});
  options.add("-v,--verbose", verbose_, "Log bounds, better schedules and node counts");
  options.add("--seed N", base_.seed, "For the search's random choices").advanced();
  options
      .add("--memory-limit MB", megabytes_,
           "For each worker. Half goes to tables of seen states, and full ones cost only speed")
      .at_least(1)
      .advanced();
  options
      .add("--without TECHNIQUE", base_.without,
           "Switch one technique off, to measure what it is worth; may be repeated")
      .one_of({techniques.begin(), techniques.end()})
      .advanced();
}

ExitStatus SolveArguments::run(std::string_view command, std::string_view own_settings,
                               const Solve& solve) {
  base_.memory_bytes = (static_cast<std::size_t>(megabytes_) << 20) / 2;
  base_.gecode_only = engine_ == "gecode";
  return run_for_results(
      arguments_,
      fmt::format("{} seed {} without {}{}{}", command, base_.seed, fmt::join(base_.without, ","),
                  base_.gecode_only ? " engine gecode" : "", own_settings),
      true, [&](const Block& block, const Task& task) { return run_task(solve, block, task); });
}

Result SolveArguments::run_task(const Solve& solve, const Block& block, const Task& task) const {
  SolveOptions options = base_;
  options.limits = task.limits;
  options.threads = task.threads;
  if (verbose_) options.log = [&](std::string_view text) { log_line(block.name, text); };
  std::optional<Result> earlier;
  if (!task.saved.empty()) earlier = parse_result({.text = task.saved}).result;
  Result result = solve(block, arguments_.machine(), options, earlier ? &*earlier : nullptr);
  if (verbose_) {
    log_line(block.name, fmt::format("{} after {:.6f} s", name_of(result.status), result.seconds));
  }
  return result;
}

}  // namespace supersched::cli
