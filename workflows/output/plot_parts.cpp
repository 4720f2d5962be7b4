#include "workflows/output/plot_parts.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "workflows/output/text.hpp"

namespace supersched {
namespace {

constexpr int kMostTicks = 6;
/// A linear axis is given up if half of the values above 0 would lie in this share of it.
constexpr double kCrowdedShare = 0.15;
/// On a square-root scale, ticks are at least this share of the axis apart.
constexpr double kLeastTickGap = 0.09;
/// Smaller values are rounding errors, and do not set the scale.
constexpr double kNegligibleValue = 1e-9;
constexpr int kLetterWidth = 7;

}  // namespace

ValueAxis::ValueAxis(std::vector<double> values) {
  std::erase_if(values, [](double value) { return value < kNegligibleValue; });
  if (values.empty()) values = {1};
  std::ranges::sort(values);
  square_root_ = values[values.size() / 2] < kCrowdedShare * values.back();
  if (square_root_) {
    choose_root_ticks(values.back());
  } else {
    choose_even_ticks(values.back());
  }
}

void ValueAxis::choose_even_ticks(double largest) {
  // The smallest of 1, 2 and 5 times a power of ten that needs few enough ticks is chosen.
  const double power = std::pow(10, std::floor(std::log10(largest / kMostTicks)));
  double step = 10 * power;
  for (const int factor : {5, 2, 1}) {
    if (largest <= kMostTicks * factor * power) step = factor * power;
  }
  while (ticks_.back() < largest) ticks_.push_back(step * static_cast<double>(ticks_.size()));
  top_ = ticks_.back();
}

void ValueAxis::choose_root_ticks(double largest) {
  top_ = largest;
  const auto first = static_cast<int>(std::floor(std::log10(kLeastTickGap * kLeastTickGap * top_)));
  for (int power = first; std::pow(10, power) <= top_; ++power) {
    for (const int factor : {1, 2, 5}) {
      const double tick = factor * std::pow(10, power);
      if (tick <= top_ && share(tick) - share(ticks_.back()) >= kLeastTickGap) {
        ticks_.push_back(tick);
      }
    }
  }
}

double ValueAxis::share(double value) const {
  return square_root_ ? std::sqrt(std::max(value, 0.0) / top_) : value / top_;
}

std::string ValueAxis::label(std::string_view text) const {
  return escape_markup(text) + (square_root_ ? " (square-root scale)" : "");
}

int label_width(std::string_view text) {
  return kLetterWidth * static_cast<int>(display_width(printable(text)));
}

std::string plot_document(int width, int height, std::string_view summary,
                          std::string_view markup) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="plot" width="{0}" height="{1}" )"
      R"(viewBox="0 0 {0} {1}" role="img" aria-label="{2}" font-family="sans-serif" )"
      R"(font-size="11" fill="{3}"><rect width="{0}" height="{1}" fill="#fff"/>)"
      "\n{4}</svg>\n",
      width, height, escape_markup(summary), kInkColour, markup);
}

}  // namespace supersched
