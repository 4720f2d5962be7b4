#pragma once

#include <optional>
#include <string>
#include <vector>

namespace supersched {

struct Series {
  std::string name{};
  /// There is one for each step, and none is negative.
  std::vector<std::optional<double>> values{};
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
