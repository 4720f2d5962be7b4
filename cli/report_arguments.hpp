// What compare and study share: their options, their run and their output.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/batch_arguments.hpp"
#include "cli/report_output.hpp"
#include "heuristics/heuristic.hpp"
#include "workflows/output/report.hpp"
#include "workflows/reports/measured_block.hpp"

namespace supersched::cli {

/// A report command's own part.
struct ReportPlan {
  Report report{};                   ///< It has no sections yet.
  std::string settings{};            ///< These are its own options that change a saved line.
  std::vector<std::string> reads{};  ///< A line depends on these files, besides the blocks.
  Job job{};
  std::function<std::unique_ptr<MachineTotals>(const Machine&)> totals{};
};

struct ReportArguments {
  BatchArguments batch;
  std::vector<std::string> heuristic_names;
  std::uint64_t seed = HeuristicOptions{}.seed;
  std::optional<double> annealing_time;
  int worst = 10;
  std::string focus;
  ReportOutput output;

  void declare(Options& options, const std::string& heuristics_help);

  /// Gives the heuristics that the user named, or else the `defaults`.
  [[nodiscard]] std::vector<Heuristic> heuristics(const std::vector<std::string>& defaults) const;
  [[nodiscard]] HeuristicOptions heuristic_options() const;
  /// Finds the scheduler in focus among the names. Unless one is given it is `usual`, or if that is
  /// empty, the first heuristic that the user named, or else DHASY.
  [[nodiscard]] Index focus_among(const std::vector<std::string>& names,
                                  std::string_view usual = "") const;

  /// Runs the batch and writes the report, after Ctrl-C too.
  [[nodiscard]] ExitStatus run(ReportPlan plan) const;
};

}  // namespace supersched::cli
