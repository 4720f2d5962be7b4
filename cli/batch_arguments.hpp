// The options that the commands share, and the printing that every batch needs.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "models/block.hpp"
#include "models/machine.hpp"
#include "workflows/batch/batch.hpp"

namespace supersched::cli {

/// The policy is a percentage. At 100, no exit but the first would have any weight.
inline constexpr double kLargestExitPolicy = 99.999;

/// Gives a checksum of the file for a batch's settings, or nothing if there is no such file.
std::string fingerprint(const std::string& path);

struct BatchArguments {
  std::vector<std::string> files;
  std::vector<std::string> machine_names;  ///< declare_machines() fills it.
  int jobs = available_cores();
  bool json = false;
  std::optional<double> time_limit;
  std::optional<std::uint64_t> work_limit;
  double default_time_limit = Limits{}.seconds;  ///< Set it before declare_limits().
  std::optional<double> total_time;
  std::string output;
  bool resume = false;
  bool overwrite = false;
  BlockFilter filter;
  std::string shard;
  std::optional<double> exit_policy;
  std::string latency_attribute;
  std::string noun = "block";  ///< Messages call a record this.
  bool gives_verdict = false;  ///< The command judges its input, so it fails if there is none.

  /// Declares FILE... and --jobs, and for blocks the options of declare_block_options().
  void declare_inputs(Options& options, const std::string& what = "Blocks");
  /// Declares the filters and --latency-attribute, which every command that reads blocks has.
  void declare_block_options(Options& options);
  void declare_jobs(Options& options);
  void declare_machine(Options& options);
  /// Declares --machine M..., which takes several.
  void declare_machines(Options& options);
  void declare_json(Options& options);
  /// Declares --time-limit and --work-limit, which alone switches the default time limit off.
  void declare_limits(Options& options);
  void declare_total_time(Options& options);
  /// Declares --exit-policy, which read_block() applies.
  void declare_exit_policy(Options& options);
  /// Declares --output, --resume, --overwrite and --shard.
  void declare_saving(Options& options);

  /// The machines are loaded once.
  [[nodiscard]] const std::vector<Machine>& machines() const;
  [[nodiscard]] const Machine& machine() const { return machines().front(); }
  [[nodiscard]] Limits limits() const;
  /// Reads the task's block on machine(), with the exit policy, if any, applied.
  [[nodiscard]] Block read_block(const Task& task) const;
  /// Gives all that a saved line depends on. `settings` is the command's name and those of its own
  /// options that change a line, and the machines and the shared options are added to it.
  [[nodiscard]] std::string full_settings(std::string settings,
                                          std::span<const Machine> machines) const;
  [[nodiscard]] BatchOptions batch_options(const std::string& settings) const;

  /// Runs the job on the files, with a progress bar and each failure on standard error. The sink
  /// gets only the outcomes that did not fail.
  [[nodiscard]] ExitStatus run(const std::string& settings, const Job& job, const Sink& sink,
                               bool print_lines = false) const;
  /// Runs it too. With --json it also prints every outcome's line. Without, it calls `summarize`
  /// at the end, also after Ctrl-C.
  [[nodiscard]] ExitStatus run_and_print(const std::string& settings, const Job& job,
                                         const Sink& sink,
                                         const std::function<void()>& summarize) const;

 private:
  std::string machine_name_;
  mutable std::vector<Machine> machines_;
};

}  // namespace supersched::cli
