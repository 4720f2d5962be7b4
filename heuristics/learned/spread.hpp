#pragma once

#include <algorithm>
#include <cmath>

namespace supersched {

struct Spread {
  double largest = 0;
  double mean = 0;
  double deviation = 0;
};

/// Describes `value_of(i)` for each `i` below `count`, which is at least 1.
template <class ValueOf>
Spread spread_of(int count, ValueOf value_of) {
  Spread spread{.largest = static_cast<double>(value_of(0))};
  for (int i = 0; i < count; ++i) {
    spread.largest = std::max<double>(spread.largest, value_of(i));
    spread.mean += value_of(i);
  }
  spread.mean /= count;
  double squares = 0;
  for (int i = 0; i < count; ++i) squares += std::pow(value_of(i) - spread.mean, 2);
  spread.deviation = std::sqrt(squares / count);
  return spread;
}

}  // namespace supersched
