// The blocks of a report by size, and how the exact solver fared on them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "workflows/output/line_plot.hpp"
#include "workflows/output/report.hpp"
#include "workflows/reports/measured_block.hpp"

namespace supersched {

/// The size ranges of Russell's tables 5.3 to 5.8 start here.
inline constexpr std::array<Index, 9> kSizeRangeStarts{1, 6, 11, 16, 21, 31, 51, 101, 251};
inline constexpr Index kSizeRanges = count_of(kSizeRangeStarts);

/// It holds an entry for each size range, and then for all sizes together.
template <class T>
struct BySize : std::array<T, kSizeRanges + 1> {
  [[nodiscard]] const T& all() const { return this->back(); }

  /// Calls `change` on the entry for that size, and on the one for all.
  template <class Change>
  void update(Index size, Change change) {
    change(
        (*this)[std::ranges::upper_bound(kSizeRangeStarts, size) - kSizeRangeStarts.begin() - 1]);
    change(this->back());
  }
};

/// Names the ranges that start at these sizes: "1-5", "6-10" and so on.
std::vector<std::string> size_range_names(std::span<const Index> starts = kSizeRangeStarts);

/// Makes a cross table with a column for each entry of a BySize.
Table table_by_size(std::string title, std::string corner, const std::vector<std::string>& rows,
                    const std::function<Cell(Index row, Index range)>& cell);

/// Adds a line for each row, with a column for each step. A range shows its low end.
LinePlot plot_rows(const Table& table, LinePlot axes);

/// Plots a table of percentages above optimal by size, leaving out the column for all sizes.
Figure gap_plot(const Table& table);

class Census {
 public:
  void add(const BlockFacts& facts, const Optimum& optimum);

  [[nodiscard]] ReportTable table() const;
  [[nodiscard]] Figure share_solved_plot() const;

 private:
  /// Times are counted by powers of ten of a second, from 10 microseconds to 100 s.
  static constexpr int kFirstDecade = -5;
  static constexpr int kDecades = 8;
  enum Row : std::uint8_t { kAll, kProved, kUnproved, kNoSchedule, kRows };

  struct Counts {
    std::array<std::int64_t, kRows> blocks;
    std::array<std::int64_t, kDecades> solved_within;
  };

  static double decade_seconds(int decade);

  BySize<Counts> counts_{};
  double longest_seconds_ = 0;
};

}  // namespace supersched
