#include "cli/batch_arguments.hpp"

#include <filesystem>
#include <sstream>

#include <fcntl.h>
#include <fmt/format.h>

#include "cli/terminal.hpp"
#include "formats/block_file.hpp"
#include "formats/file.hpp"
#include "formats/machine_file.hpp"
#include "models/input_error.hpp"
#include "workflows/batch/stamp.hpp"
#include "workflows/exit_policy.hpp"

namespace supersched::cli {
namespace {

/// 0/N is N/N, so that counting from 0 covers the input just as counting from 1 does.
Shard shard_from(const std::string& text) {
  if (text.empty()) return {};
  std::istringstream words(text);
  int part = -1;
  char slash = 0;
  int count = 0;
  if (!(words >> part >> slash >> count) || !words.eof() || slash != '/' || count < 1 || part < 0 ||
      part > count) {
    throw InputError(fmt::format("--shard must be K/N, with K from 1 to N, but is {:?}", text));
  }
  return {part == 0 ? count - 1 : part - 1, count};
}

std::string progress_detail(const BatchProgress& progress, std::string_view noun) {
  std::string detail = fmt::format("{} {}s", progress.done, noun);
  if (progress.unsettled > 0) detail += fmt::format(", {} open", progress.unsettled);
  if (progress.failed > 0) detail += fmt::format(", {} in error", progress.failed);
  return detail;
}

}  // namespace

std::string fingerprint(const std::string& path) {
  if (!std::filesystem::is_regular_file(path)) return "";
  std::string bytes(std::filesystem::file_size(path), '\0');
  File(path, O_RDONLY).read_at(0, bytes);
  return fmt::to_string(checksum(bytes));
}

void BatchArguments::declare_inputs(Options& options, const std::string& what) {
  options.add("FILE", files, what + ": files, folders, or - for standard input").required();
  declare_jobs(options);
  if (noun == "block") declare_block_options(options);
}

void BatchArguments::declare_block_options(Options& options) {
  options.add(
      "--name PATTERN", filter.names,
      "Take only the blocks with this name, in which * stands for any text; may be repeated");
  options.add("--min-frequency F", filter.min_frequency,
              "Take only the blocks that run at least this often");
  options
      .add("--latency-attribute NAME", latency_attribute,
           "The DOT attribute that holds latencies, such as label or delay")
      .advanced();
}

void BatchArguments::declare_jobs(Options& options) {
  constexpr int kMostJobs = 4096;
  options.add("-j,--jobs N", jobs, "Worker processes (default: all cores)")
      .at_least(1)
      .at_most(kMostJobs);
}

void BatchArguments::declare_machine(Options& options) {
  options.add("-m,--machine M", machine_name_, "A built-in machine's name, or a file").required();
}

void BatchArguments::declare_machines(Options& options) {
  options.add("-m,--machine M...", machine_names, "Built-in machines' names, or files")
      .required()
      .several();
}

void BatchArguments::declare_json(Options& options) {
  options.add("--json", json, "Print JSON Lines, for programs");
}

void BatchArguments::declare_limits(Options& options) {
  options.add("-t,--time-limit S", time_limit,
              fmt::format("Seconds for each block (default: {}, unless another limit is given)",
                          default_time_limit));
  options.add("--work-limit N", work_limit,
              "Search steps for each block, of about a microsecond each. With no time limit, the "
              "same input and seed give the same output");
}

void BatchArguments::declare_total_time(Options& options) {
  options.add("--total-time S", total_time,
              "Seconds for the whole batch: easy blocks first, then the rest by frequency x gap");
}

void BatchArguments::declare_exit_policy(Options& options) {
  options
      .add("--exit-policy P", exit_policy,
           "With no profile: replace the exit weights, taking each side exit P% of the times that "
           "it is reached")
      .at_most(kLargestExitPolicy);
}

void BatchArguments::declare_saving(Options& options) {
  options.add("-o,--output FILE", output, "Save each result as soon as it is done, as JSON Lines")
      .writes(OutputKind::kResults);
  options.add("--resume", resume,
              "Go on with the saved results. With larger limits, retry the blocks still open");
  options.add("--overwrite", overwrite,
              "Replace the saved results, or any output file that is no input");
  options.add("--shard K/N", shard, "Take only every Nth block, starting with the Kth; see merge");
}

const std::vector<Machine>& BatchArguments::machines() const {
  if (machines_.empty()) {
    if (!machine_name_.empty()) machines_.push_back(load_machine(machine_name_));
    for (const std::string& name : machine_names) machines_.push_back(load_machine(name));
  }
  return machines_;
}

Limits BatchArguments::limits() const {
  return {time_limit.value_or(work_limit || total_time ? kNoTimeLimit : default_time_limit),
          work_limit.value_or(kNoWorkLimit)};
}

Block BatchArguments::read_block(const Task& task) const {
  Block block = parse_block(task.record, machine());
  if (exit_policy) apply_exit_policy(block, *exit_policy);
  return block;
}

std::string BatchArguments::full_settings(std::string settings,
                                          std::span<const Machine> machines) const {
  for (const Machine& each : machines) settings += machine_to_json(each);
  if (exit_policy) settings += fmt::format(" exit-policy {}", *exit_policy);
  if (!latency_attribute.empty()) settings += " latency-attribute " + latency_attribute;
  return settings;
}

BatchOptions BatchArguments::batch_options(const std::string& settings) const {
  if (resume && overwrite) throw InputError("give --resume or --overwrite, not both");
  if (resume && output.empty()) throw InputError("--resume needs the --output file to go on with");
  BatchOptions options{.jobs = jobs,
                       .limits = limits(),
                       .total_seconds = total_time.value_or(kNoTimeLimit),
                       .filter = filter,
                       .shard = shard_from(shard),
                       .output = output,
                       .resume = resume,
                       .settings = full_settings(settings, machines()),
                       .noun = noun,
                       .latency_attribute = latency_attribute};
  if (machines().size() == 1) options.machine = machine().name;
  return options;
}

ExitStatus BatchArguments::run_and_print(const std::string& settings, const Job& job,
                                         const Sink& sink,
                                         const std::function<void()>& summarize) const {
  try {
    const ExitStatus status = run(settings, job, sink, json);
    if (!json) summarize();
    return status;
  } catch (const Interrupted&) {
    if (!json) summarize();
    throw;
  }
}

ExitStatus BatchArguments::run(const std::string& settings, const Job& job, const Sink& sink,
                               bool print_lines) const {
  ProgressBar bar;
  BatchOptions options = batch_options(settings);
  options.on_progress = [&](const BatchProgress& progress) {
    flush_output();
    bar.show(progress.share, progress_detail(progress, noun));
  };
  const BatchProgress end = run_batch(files, options, job, [&](const Outcome& outcome) {
    if (outcome.failed()) complain(outcome.error);
    if (print_lines && !outcome.line.empty()) print_line(outcome.line);
    if (!outcome.failed()) sink(outcome);
  });
  if (end.done == 0 && shard.empty()) {
    complain(end.filtered_out > 0
                 ? fmt::format("none of the {} blocks passes the filters", end.filtered_out)
                 : fmt::format("the input has no {}s", noun));
    if (gives_verdict) return ExitStatus::kSomeFailed;
  }
  if (end.failed > 1)
    complain(fmt::format("{} of {} {}s were in error", end.failed, end.done, noun));
  return end.failed > 0 ? ExitStatus::kSomeFailed : ExitStatus::kSuccess;
}

}  // namespace supersched::cli
