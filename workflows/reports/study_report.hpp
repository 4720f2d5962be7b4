// Totals the outcomes of a study_job, as in Chase et al.'s tables 4 to 6.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "workflows/reports/census.hpp"
#include "workflows/reports/score.hpp"
#include "workflows/reports/study.hpp"
#include "workflows/reports/worst_blocks.hpp"

namespace supersched {

/// One machine's totals.
class StudyTotals {
 public:
  StudyTotals(std::vector<std::string> schedulers, std::vector<Scenario> scenarios,
              Index worst_count);

  void add(const MeasuredBlock& block);

  [[nodiscard]] ReportSection section(const Machine& machine) const;

 private:
  /// Cycles are times frequency.
  struct Group {
    std::int64_t blocks = 0;
    std::int64_t unproved = 0;         ///< Blocks whose gold schedule is not proved.
    std::int64_t unproved_trials = 0;  ///< The exact solver did not prove so many trials.
    Range gold{};
    std::vector<std::vector<double>> lost{};  ///< It is indexed by scheduler and then by trial.
  };
  using Statistic = std::optional<double> (*)(std::span<const double>);

  void add_costs(const MeasuredBlock& block, Json costs);
  /// Appends the group's percentage above gold in each trial of a scenario.
  void collect(std::vector<double>& percents, const Group& group, Index scheduler,
               Index scenario) const;

  [[nodiscard]] Table table_by_scenario(std::string title, std::string first_column) const;
  [[nodiscard]] Table over_groups(std::string title, Statistic statistic) const;
  [[nodiscard]] Table by_group(Index scheduler) const;
  [[nodiscard]] Table gold_table() const;
  [[nodiscard]] Table gap_by_size() const;

  std::vector<std::string> names_;
  std::vector<Scenario> scenarios_;
  std::vector<Index> first_trial_;  // It is by scenario, and ends with the number of trials.
  Census census_;
  std::vector<BySize<Score>> perfect_;  // Each scheduler's score with a perfect profile.
  std::map<std::string, Group> groups_;
  WorstBlocks worst_;
};

}  // namespace supersched
