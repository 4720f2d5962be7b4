#include "models/block.hpp"

#include <algorithm>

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
  constexpr std::size_t kUsualExits = 16;
  std::vector<Exit> exits;
  exits.reserve(kUsualExits);
  double largest = 0;
  bool whole = true;
  for (Index i = 0; i < count_of(block.instructions); ++i) {
    const std::optional<double>& weight = block.instructions[i].exit;
    if (!weight) continue;
    exits.push_back({i, static_cast<Weight>(std::min(*weight, kLargestWholeWeight))});
    largest = std::max(largest, *weight);
    whole = whole && static_cast<double>(exits.back().weight) == *weight;
  }
  if (whole) return exits;
  const long double scale = scale_to_twelve_digits(largest);
  for (Exit& exit : exits) {
    const double weight = block.instructions[exit.node].exit.value_or(0);
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is exact here, and far quicker than llround.
    const auto rounded = static_cast<Weight>(static_cast<double>(weight * scale) + 0.5);
    exit.weight = std::max<Weight>(rounded, weight > 0 ? 1 : 0);
  }
  return exits;
}

}  // namespace supersched
