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

Table table_by_size(std::string title, std::string corner, const std::vector<std::string>& rows,
                    const std::function<Cell(Index row, Index range)>& cell) {
  std::vector<std::string> ranges = size_range_names();
  ranges.emplace_back("all");
  return cross_table(std::move(title), std::move(corner), rows, ranges, cell);
}

LinePlot plot_rows(const Table& table, LinePlot axes) {
  for (const std::vector<Cell>& row : table.rows) {
    Series& series = axes.series.emplace_back(
        Series{.name = row.front().text, .in_focus = row.front().in_focus});
    for (std::size_t s = 0; s < axes.steps.size(); ++s) series.values.push_back(row[s + 1].value);
  }
  return axes;
}

Figure gap_plot(const Table& table) {
  const LinePlot axes{"instructions in the block", "% above the best schedule", size_range_names()};
  return {"gap-by-size", table.title, to_svg(plot_rows(table, axes))};
}

double Census::decade_seconds(int decade) { return std::pow(10, kFirstDecade + decade); }

void Census::add(const BlockFacts& facts, const Optimum& optimum) {
  counts_.update(facts.size, [&](Counts& counts) {
    ++counts.blocks[kAll];
    ++counts.blocks[optimum.proved() ? kProved : (optimum.found() ? kUnproved : kNoSchedule)];
    for (int d = 0; optimum.settled && d < kDecades; ++d) {
      counts.solved_within[d] += optimum.seconds <= decade_seconds(d) ? 1 : 0;
    }
  });
  longest_seconds_ = std::max(longest_seconds_, optimum.seconds);
}

ReportTable Census::table() const {
  Table table = table_by_size("Blocks, by number of instructions", "blocks",
                              {"all", "optimum proved", "not proved", "no schedule"},
                              [&](Index row, Index range) { return counts_[range].blocks[row]; });
  if (counts_.all().blocks[kNoSchedule] == 0) {
    table.rows.pop_back();
  } else {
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
    const auto blocks = static_cast<double>(counts_[r].blocks[kAll]);
    if (blocks == 0) continue;
    Series& series =
        plot.series.emplace_back(Series{r < kSizeRanges ? names[r] + " instructions" : "all"});
    for (const std::int64_t solved : std::span(counts_[r].solved_within).first(plot.steps.size())) {
      series.values.emplace_back(100 * static_cast<double>(solved) / blocks);
    }
  }
  return {"share-solved", "Share solved against time", to_svg(plot)};
}

}  // namespace supersched
