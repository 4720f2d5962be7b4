#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace supersched {

struct Spread {
  double largest = 0;
  double mean = 0;
  double deviation = 0;
};

/// There is at least one value.
inline Spread spread_of(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  double sum = 0;
  for (const double value : values) sum += value;
  const double mean = sum / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {std::ranges::max(values), mean, std::sqrt(squares / count)};
}

}  // namespace supersched
