#include "supersched/models/block.hpp"

#include <algorithm>
#include <cmath>

namespace supersched {
namespace {

constexpr double kLargestWholeWeight = 1e12;

/// The power of ten that brings a positive number to twelve digits before the point.
long double scale_to_twelve_digits(double largest) {
  // A hair under 10^11, since a decimal such as 0.001 may be stored a hair under its value.
  constexpr long double kTwelveDigits = 1e11L * (1 - 0x1p-53L);
  long double scale = 1e11L;
  while (largest * scale < kTwelveDigits) scale *= 10;
  while (largest * scale >= 10 * kTwelveDigits) scale /= 10;
  return scale;
}

}  // namespace

std::vector<Exit> exits_of(const Block& block) {
  double largest = 0;
  bool whole = true;
  std::size_t count = 0;
  for (const Instruction& instruction : block.instructions) {
    if (!instruction.exit) continue;
    const double weight = *instruction.exit;
    largest = std::max(largest, weight);
    whole = whole && weight <= kLargestWholeWeight && weight == std::floor(weight);
    ++count;
  }
  const long double scale = whole ? 1 : scale_to_twelve_digits(largest);
  std::vector<Exit> exits;
  exits.reserve(count);
  for (Index i = 0; i < count_of(block.instructions); ++i) {
    if (const std::optional<double>& weight = block.instructions[i].exit) {
      const Weight rounded = std::llround(static_cast<double>(*weight * scale));
      exits.push_back({i, std::max<Weight>(rounded, *weight > 0 ? 1 : 0)});
    }
  }
  return exits;
}

}  // namespace supersched
