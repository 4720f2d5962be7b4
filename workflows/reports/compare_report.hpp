// Totals the outcomes of a compare_job, in memory that does not grow with the number of blocks.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "workflows/reports/census.hpp"
#include "workflows/reports/score.hpp"
#include "workflows/reports/worst_blocks.hpp"

namespace supersched {

/// One machine's totals.
class CompareTotals {
 public:
  /// The `focus` is the scheduler whose `worst_count` worst blocks are listed, and against which
  /// the others are compared size by size.
  CompareTotals(std::vector<std::string> schedulers, Index focus, Index worst_count);

  /// `on_fault` gets a line for each schedule that is not valid.
  void add(const MeasuredBlock& block, const std::function<void(std::string_view)>& on_fault);

  [[nodiscard]] ReportSection section(const Machine& machine) const;

 private:
  struct Standing {
    BySize<Score> score{};
    std::vector<BySize<std::int64_t>> wins{};  ///< It has an entry for each rival.
    std::int64_t invalid = 0;
    std::int64_t missing = 0;
    std::optional<double> seconds{};
    WorstBlocks worst;
  };

  std::optional<double> add_entrant(const MeasuredBlock& block, Index s, Json entrant);

  [[nodiscard]] Table summary() const;
  [[nodiscard]] Table scores_by_size(std::string title, Cell (Score::*cell)() const) const;
  [[nodiscard]] Table wins_by_size(bool over_focus) const;
  [[nodiscard]] Table head_to_head() const;
  [[nodiscard]] Table scores_by_group(std::string title, Cell (Score::*cell)() const) const;
  [[nodiscard]] Table worst_of_each() const;
  [[nodiscard]] Table table_by_scheduler(std::string title, std::string first_column) const;

  std::vector<std::string> names_;
  Index focus_;
  Census census_;
  std::vector<Standing> standings_;
  std::map<std::string, std::vector<Score>> groups_;
};

}  // namespace supersched
