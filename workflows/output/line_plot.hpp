#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace supersched {

struct Series {
  std::string name{};
  /// There is one for each step, and none is negative.
  std::vector<std::optional<double>> values{};
  bool in_focus = false;  ///< It stands out, and the others turn grey if they are many.
  /// Empty, or the two ends of a shaded band at each step.
  std::vector<std::pair<double, double>> band{};
};

/// Lines over evenly spaced, named steps, on a scale that starts at 0.
struct LinePlot {
  std::string x_label{};
  std::string y_label{};
  std::vector<std::string> steps{};
  std::vector<Series> series{};
};

std::string to_svg(const LinePlot& plot);

}  // namespace supersched
