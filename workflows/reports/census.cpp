#include "workflows/reports/census.hpp"

#include <cmath>

#include <fmt/format.h>

namespace supersched {

std::vector<std::string> size_range_names(std::span<const Index> starts) {
  std::vector<std::string> names;
  for (std::size_t r = 1; r < starts.size(); ++r)
    names.push_back(fmt::format("{}-{}", starts[r - 1], starts[r] - 1));
  names.push_back(fmt::format("{}+", starts.back()));
  return names;
}

Table table_by_size(std::string title, std::string first_column) {
  Table table{.title = std::move(title), .columns = size_range_names()};
  table.columns.insert(table.columns.begin(), std::move(first_column));
  table.columns.emplace_back("all");
  return table;
}

std::string plot_rows(const Table& table, LinePlot axes) {
  for (const std::vector<Cell>& row : table.rows) {
    Series& series = axes.series.emplace_back(Series{row.front().text});
    for (std::size_t s = 0; s < axes.steps.size(); ++s) series.values.push_back(row[s + 1].value);
  }
  return to_svg(axes);
}

Figure gap_plot(const Table& table) {
  return {table.title, plot_rows(table, {"instructions in the block", "% above the best schedule",
                                         size_range_names()})};
}

double Census::decade_seconds(int decade) { return std::pow(10, kFirstDecade + decade); }

void Census::add(const BlockFacts& facts, const Optimum& optimum) {
  counts_.update(facts.size, [&](Counts& counts) {
    ++(optimum.proved() ? counts.proved : (optimum.found() ? counts.unproved : counts.unscheduled));
  });
  longest_seconds_ = std::max(longest_seconds_, optimum.seconds);
  if (!optimum.settled) return;
  solved_within_.update(facts.size, [&](auto& solved) {
    for (int d = 0; d < kDecades; ++d) {
      solved[d] += optimum.seconds <= decade_seconds(d) ? 1 : 0;
    }
  });
}

ReportTable Census::table() const {
  Table table = table_by_size("Blocks, by number of instructions", "blocks");
  table.rows = {row_by_size("all", counts_, std::mem_fn(&Counts::blocks)),
                row_by_size("optimum proved", counts_, std::mem_fn(&Counts::proved)),
                row_by_size("not proved", counts_, std::mem_fn(&Counts::unproved))};
  if (counts_.all().unscheduled > 0) {
    table.rows.push_back(row_by_size("no schedule", counts_, std::mem_fn(&Counts::unscheduled)));
    table.note = "Where no schedule that keeps the pins was found, a block is in no other table.";
  }
  return {"blocks", std::move(table)};
}

Figure Census::share_solved_plot() const {
  LinePlot plot{"the exact solver's time for a block",
                "% of blocks solved",
                {"10 \u00b5s", "100 \u00b5s", "1 ms", "10 ms", "100 ms", "1 s", "10 s", "100 s"}};
  // Nothing is known of times that the solver was never given.
  while (plot.steps.size() > 2 && decade_seconds(count_of(plot.steps) - 2) >= longest_seconds_) {
    plot.steps.pop_back();
  }
  const std::vector<std::string> names = size_range_names();
  for (Index r = 0; r <= kSizeRanges; ++r) {
    const auto blocks = static_cast<double>(counts_[r].blocks());
    if (blocks == 0) continue;
    Series& series =
        plot.series.emplace_back(Series{r < kSizeRanges ? names[r] + " instructions" : "all"});
    for (const std::int64_t solved : std::span(solved_within_[r]).first(plot.steps.size())) {
      series.values.emplace_back(100 * static_cast<double>(solved) / blocks);
    }
  }
  return {"Share solved against time", to_svg(plot)};
}

}  // namespace supersched
