#pragma once

#include <optional>
#include <string>
#include <vector>

namespace supersched {

struct Series {
  std::string name{};
  std::vector<std::optional<double>> values{};  ///< One for each step; none is negative.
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
