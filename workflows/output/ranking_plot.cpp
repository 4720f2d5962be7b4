#include "workflows/output/ranking_plot.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "models/types.hpp"
#include "workflows/output/plot_parts.hpp"
#include "workflows/output/table.hpp"
#include "workflows/output/text.hpp"

namespace supersched {
namespace {

constexpr int kRankingWidth = 450;
constexpr int kRankingMargin = 12;
constexpr int kMeansWidth = 56;
constexpr int kRankStep = 17;
constexpr int kRankingFoot = 58;

class RankingDrawing {
 public:
  RankingDrawing(const RankingPlot& plot, ValueAxis axis) : plot_(plot), axis_(std::move(axis)) {
    for (const RankedEntry& entry : plot.entries) {
      left_ = std::max(left_, label_width(entry.name) + 2 * kRankingMargin);
    }
  }

  [[nodiscard]] std::string document() const {
    const int bottom = kRankingMargin + count_of(plot_.entries) * kRankStep;
    std::string out = R"(<g text-anchor="middle">)";
    for (const double tick : axis_.ticks()) {
      out +=
          fmt::format(R"(<path d="M{0:.1f} {1}V{2}" stroke="{3}"/>)"
                      R"(<text x="{0:.1f}" y="{2}" dy="14">{4:g}</text>)",
                      x(tick), kRankingMargin, bottom, tick == 0 ? kInkColour : kGridColour, tick);
    }
    const int width = left_ + kRankingWidth + kMeansWidth;
    out += fmt::format(
        R"(<text x="{0}" y="{1}" dy="33" font-size="12">{2}</text>)"
        R"(<text x="{0}" y="{1}" dy="50" font-size="10" fill="#525c6b">{3}</text></g>)"
        "\n",
        left_ + kRankingWidth / 2, bottom, axis_.label(plot_.label), escape_markup(plot_.key));
    for (Index rank = 0; rank < count_of(plot_.entries); ++rank) out += row(rank, width);
    return plot_document(width, bottom + kRankingFoot, plot_.label, out);
  }

 private:
  [[nodiscard]] double x(double value) const { return left_ + axis_.share(value) * kRankingWidth; }

  [[nodiscard]] std::string row(Index rank, int width) const {
    const RankedEntry& entry = plot_.entries[rank];
    const std::string_view colour = entry.in_focus ? kFocusColour : kInkColour;
    std::string marks;
    for (std::size_t s = 0; s < entry.samples.size(); ++s) {
      marks +=
          fmt::format(R"(<circle cx="{:.1f}" r="2.5" fill="none" stroke="{}" pointer-events="all">)"
                      "<title>{}: {:.4g}</title></circle>",
                      x(entry.samples[s]), entry.in_focus ? colour : kMutedColour,
                      escape_markup(plot_.sample_names[s]), entry.samples[s]);
    }
    if (entry.interval) {
      marks += fmt::format(R"(<path d="M{:.1f} 0H{:.1f}" stroke="{}" stroke-width="{}"/>)",
                           x(entry.interval->first), x(entry.interval->second), colour,
                           entry.in_focus ? 3 : 1.5);
    }
    return fmt::format(
        R"svg(<g class="series{}" transform="translate(0 {})" fill="{}" font-weight="{}" )svg"
        R"(text-anchor="end">{}<circle cx="{:.1f}" r="4"/><text x="{}" dy="4">{}</text>)"
        R"(<text x="{}" dy="4">{}</text></g>)"
        "\n",
        entry.in_focus ? " focus" : "", kRankingMargin + (rank + 0.5) * kRankStep, colour,
        entry.in_focus ? "bold" : "normal", marks, x(entry.mean), left_ - kRankingMargin,
        escape_markup(entry.name), width - kRankingMargin / 2, Cell::number(entry.mean, 2).text);
  }

  const RankingPlot& plot_;
  ValueAxis axis_;
  int left_ = 0;
};

}  // namespace

std::string to_svg(RankingPlot plot) {
  std::ranges::stable_sort(plot.entries, {}, &RankedEntry::mean);
  std::vector<double> values;
  for (const RankedEntry& entry : plot.entries) {
    values.insert(values.end(), entry.samples.begin(), entry.samples.end());
    values.push_back(entry.interval ? entry.interval->second : entry.mean);
  }
  return RankingDrawing(plot, ValueAxis(std::move(values))).document();
}

}  // namespace supersched
