#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace supersched {

struct RankedEntry {
  std::string name{};
  std::vector<double> samples{};  ///< None, or one for each sample name. None is negative.
  double mean = 0;
  std::optional<std::pair<double, double>> interval{};
  bool in_focus = false;
};

/// A row for each entry, lowest mean first, with its samples, their mean and its interval.
struct RankingPlot {
  std::string label{};
  std::string key{};  ///< It says what the marks are.
  std::vector<std::string> sample_names{};
  std::vector<RankedEntry> entries{};
};

std::string to_svg(RankingPlot plot);

}  // namespace supersched
