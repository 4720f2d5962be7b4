// The random choices of the annealers. They are the same with every standard library, whose own
// distributions differ.
#pragma once

#include <cmath>
#include <random>

namespace supersched {

/// Draws a number that is over 0 and under 1.
inline double open_fraction(std::mt19937_64& random) {
  return (static_cast<double>(random() >> 12U) + 0.5) * 0x1p-52;
}

/// Metropolis's rule: a rise in cost is taken with probability exp(-rise / temperature).
inline bool accepts_rise(double rise, double temperature, std::mt19937_64& random) {
  return rise <= -temperature * std::log(open_fraction(random));
}

}  // namespace supersched
