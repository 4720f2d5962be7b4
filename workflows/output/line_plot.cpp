#include "workflows/output/line_plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "models/types.hpp"
#include "workflows/output/text.hpp"

namespace supersched {
namespace {

constexpr int kPlotWidth = 640;
constexpr int kPlotLeft = 56;
constexpr int kPlotRight = 470;
constexpr int kPlotTop = 12;
constexpr int kPlotBottom = 280;
constexpr int kLegendStep = 18;
constexpr int kMostTicks = 6;

/// Okabe and Ito's colours, which colour-blind readers can tell apart. Dashes extend them.
constexpr std::array kSeriesColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                    "#e69f00", "#56b4e9", "#000000"};
constexpr std::array kSeriesDashes{"none", "7 3", "2 3"};

struct PlotScale {
  explicit PlotScale(const LinePlot& plot) : steps(count_of(plot.steps)) {
    double largest = 0;
    for (const Series& series : plot.series) {
      for (const auto& value : series.values) largest = std::max(largest, value.value_or(0));
    }
    if (largest == 0) largest = 1;
    // The smallest of 1, 2 and 5 times a power of ten that needs few enough ticks is chosen.
    const double power = std::pow(10, std::floor(std::log10(largest / kMostTicks)));
    for (const int factor : {10, 5, 2, 1}) {
      if (largest <= kMostTicks * factor * power) tick = factor * power;
    }
    ticks = static_cast<int>(std::ceil(largest / tick));
  }

  [[nodiscard]] double x(Index step) const {
    return kPlotLeft + (step + 0.5) * (kPlotRight - kPlotLeft) / steps;
  }
  [[nodiscard]] double y(double value) const {
    return kPlotBottom - value / (tick * ticks) * (kPlotBottom - kPlotTop);
  }
  Index steps;
  double tick = 1;
  int ticks = 1;
};

std::string plot_axes(const LinePlot& plot, const PlotScale& scale) {
  std::string out;
  for (int t = 0; t <= scale.ticks; ++t) {
    out += fmt::format(R"(<path d="M{0} {1:.1f}H{2}" stroke="{3}"/>)"
                       R"(<text x="{0}" y="{1:.1f}" dx="-6" dy="4" text-anchor="end">{4:g}</text>)",
                       kPlotLeft, scale.y(t * scale.tick), kPlotRight,
                       t == 0 ? "#1c2330" : "#dfe3e9", t * scale.tick);
  }
  out += R"(<g text-anchor="middle">)";
  for (Index s = 0; s < count_of(plot.steps); ++s) {
    out += fmt::format(R"(<text x="{:.1f}" y="{}" font-size="10">{}</text>)", scale.x(s),
                       kPlotBottom + 16, escape_markup(plot.steps[s]));
  }
  return out + fmt::format(R"svg(<text x="{}" y="{}">{}</text>)svg"
                           R"svg(<text transform="translate(12 {}) rotate(-90)">{}</text></g>)svg",
                           (kPlotLeft + kPlotRight) / 2, kPlotBottom + 36,
                           escape_markup(plot.x_label), (kPlotTop + kPlotBottom) / 2,
                           escape_markup(plot.y_label));
}

/// Draws a series: its line, its points and its entry in the legend.
std::string plot_series(const LinePlot& plot, const PlotScale& scale, std::size_t number) {
  const Series& series = plot.series[number];
  const std::string name = escape_markup(series.name);
  std::string line;
  std::string points;
  for (Index s = 0; s < count_of(series.values); ++s) {
    const std::optional<double> value = series.values[s];
    if (!value) continue;
    line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : 'L', scale.x(s), scale.y(*value));
    points += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>{}, {}: {:.4g}</title></circle>)",
        scale.x(s), scale.y(*value), name, escape_markup(plot.steps[s]), *value);
  }
  return fmt::format(
      R"(<g class="series" fill="{0}"><path d="{1}M{2} {3}h20" fill="none" stroke="{0}" )"
      R"(stroke-width="2" stroke-dasharray="{4}"/>{5})"
      R"(<text x="{2}" y="{3}" dx="25" dy="4" fill="#1c2330" font-size="11">{6}</text></g>)"
      "\n",
      kSeriesColours[number % kSeriesColours.size()], line, kPlotRight + 10,
      kPlotTop + number * kLegendStep,
      kSeriesDashes[number / kSeriesColours.size() % kSeriesDashes.size()], points, name);
}

}  // namespace

std::string to_svg(const LinePlot& plot) {
  const PlotScale scale(plot);
  const int height = std::max(kPlotBottom + 44, kPlotTop + count_of(plot.series) * kLegendStep);
  std::string out = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="plot" viewBox="0 0 {} {}" role="img" )"
      R"(aria-label="{} by {}" font-family="sans-serif" font-size="12" fill="#1c2330">)"
      "\n{}\n",
      kPlotWidth, height, escape_markup(plot.y_label), escape_markup(plot.x_label),
      plot_axes(plot, scale));
  for (std::size_t s = 0; s < plot.series.size(); ++s) out += plot_series(plot, scale, s);
  return out + "</svg>\n";
}

}  // namespace supersched
