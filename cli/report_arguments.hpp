// What compare and study share: their options, their run and their output.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/batch_arguments.hpp"
#include "heuristics/heuristic.hpp"
#include "workflows/output/report.hpp"
#include "workflows/reports/measured_block.hpp"

namespace supersched::cli {

/// A report command's own part.
struct ReportPlan {
  Report report{};                   ///< It has no sections yet.
  std::string settings{};            ///< The command's options that change a saved line.
  std::vector<std::string> reads{};  ///< Files other than the blocks on which a line depends.
  Job job{};
  std::function<void(Index machine, const MeasuredBlock&)> add{};
  std::function<ReportSection(Index machine)> section{};
};

struct ReportArguments {
  BatchArguments batch;
  std::vector<std::string> heuristic_names;
  std::uint64_t seed = HeuristicOptions{}.seed;
  std::optional<double> annealing_time;
  int worst = 10;
  bool csv = false;
  std::string html;

  void declare(Options& options, const std::string& heuristics_help);

  /// Gives the heuristics that the user named, or else the `defaults`.
  [[nodiscard]] std::vector<Heuristic> heuristics(const std::vector<std::string>& defaults) const;
  [[nodiscard]] HeuristicOptions heuristic_options() const;

  /// Runs the batch and writes the report, after Ctrl-C too.
  [[nodiscard]] ExitStatus run(ReportPlan plan) const;

 private:
  [[nodiscard]] std::string settings(const ReportPlan& plan) const;
  void write(ReportPlan& plan, const std::string& coverage,
             const std::map<std::string, std::int64_t>& results_by_limits) const;
};

}  // namespace supersched::cli
