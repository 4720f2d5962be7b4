#include "workflows/output/line_plot.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include "models/types.hpp"
#include "workflows/output/plot_parts.hpp"
#include "workflows/output/text.hpp"

namespace supersched {
namespace {

constexpr int kPlotLeft = 56;
constexpr int kPlotRight = 486;
constexpr int kPlotTop = 12;
constexpr int kPlotBottom = 320;
constexpr int kPlotFoot = 44;
constexpr int kNamesLeft = kPlotRight + 36;
constexpr int kNameStep = 14;

/// Okabe and Ito's colours, which colour-blind readers can tell apart. Dashes extend them. The
/// last is the focus's.
constexpr std::array<std::string_view, 7> kSeriesColours{
    "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", kFocusColour};
constexpr std::array kSeriesDashes{"none", "7 3", "2 3"};

ValueAxis axis_for(const LinePlot& plot) {
  std::vector<double> values;
  for (const Series& series : plot.series) {
    for (const std::optional<double>& value : series.values) values.push_back(value.value_or(0));
    for (const auto& [low, high] : series.band) values.push_back(high);
  }
  return ValueAxis(std::move(values));
}

class LineDrawing {
 public:
  explicit LineDrawing(const LinePlot& plot)
      : plot_(plot),
        axis_(axis_for(plot)),
        muted_(plot.series.size() >= kSeriesColours.size() &&
               std::ranges::any_of(plot.series, &Series::in_focus)),
        name_y_(plot.series.size()) {
    for (Index s = 0; s < count_of(name_y_); ++s) name_y_[s] = kPlotTop + s * kNameStep;
    if (muted_) put_names_by_their_lines();
  }

  [[nodiscard]] std::string document() const {
    std::string behind = axes();
    std::string in_front;
    int names_width = 0;
    for (Index s = 0; s < count_of(plot_.series); ++s) {
      (plot_.series[s].in_focus ? in_front : behind) += series(s);
      names_width = std::max(names_width, label_width(plot_.series[s].name));
    }
    return plot_document(
        kNamesLeft + names_width + kNameStep,
        std::max(kPlotBottom + kPlotFoot, kPlotTop + count_of(name_y_) * kNameStep),
        plot_.y_label + " by " + plot_.x_label, behind + in_front);
  }

 private:
  [[nodiscard]] double x(Index step) const {
    return kPlotLeft + (step + 0.5) * (kPlotRight - kPlotLeft) / count_of(plot_.steps);
  }
  [[nodiscard]] double y(double value) const {
    return kPlotBottom - axis_.share(value) * (kPlotBottom - kPlotTop);
  }

  [[nodiscard]] double last_y(Index s) const {
    double last = 0;
    for (const std::optional<double>& value : plot_.series[s].values) last = value.value_or(last);
    return y(last);
  }

  /// No legend can tell grey lines apart, so each name stands as near to its line's end as the
  /// others allow.
  void put_names_by_their_lines() {
    std::vector<Index> downwards(name_y_.size());
    std::iota(downwards.begin(), downwards.end(), 0);
    std::ranges::stable_sort(downwards, {}, [&](Index s) { return last_y(s); });
    // Each name wants its own line's height. A run of names that would collide shares their mean.
    struct Run {
      double sum_of_tops;
      int names;
      [[nodiscard]] double top() const { return sum_of_tops / names; }
    };
    std::vector<Run> runs;
    for (Index k = 0; k < count_of(downwards); ++k) {
      Run run{last_y(downwards[k]) - k * kNameStep, 1};
      for (; !runs.empty() && runs.back().top() > run.top(); runs.pop_back()) {
        run = {run.sum_of_tops + runs.back().sum_of_tops, run.names + runs.back().names};
      }
      runs.push_back(run);
    }
    const double lowest_top =
        std::max(kPlotTop, kPlotBottom - (count_of(downwards) - 2) * kNameStep);
    Index k = 0;
    for (const Run& run : runs) {
      const double top = std::clamp<double>(run.top(), kPlotTop, lowest_top);
      for (const Index end = k + run.names; k < end; ++k)
        name_y_[downwards[k]] = top + k * kNameStep;
    }
  }

  [[nodiscard]] std::string axes() const {
    std::string out;
    for (const double tick : axis_.ticks()) {
      out +=
          fmt::format(R"(<path d="M{0} {1:.1f}H{2}" stroke="{3}"/>)"
                      R"(<text x="{0}" y="{1:.1f}" dx="-6" dy="4" text-anchor="end">{4:g}</text>)",
                      kPlotLeft, y(tick), kPlotRight, tick == 0 ? kInkColour : kGridColour, tick);
    }
    out += R"(<g text-anchor="middle" font-size="12">)";
    for (Index s = 0; s < count_of(plot_.steps); ++s) {
      out += fmt::format(R"(<text x="{:.1f}" y="{}" font-size="10">{}</text>)", x(s),
                         kPlotBottom + 16, escape_markup(plot_.steps[s]));
    }
    return out + fmt::format(R"svg(<text x="{}" y="{}">{}</text>)svg"
                             R"svg(<text transform="translate(14 {}) rotate(-90)">{}</text></g>)svg"
                             "\n",
                             (kPlotLeft + kPlotRight) / 2, kPlotBottom + 36,
                             escape_markup(plot_.x_label), (kPlotTop + kPlotBottom + kPlotFoot) / 2,
                             axis_.label(plot_.y_label));
  }

  [[nodiscard]] std::string band(const Series& series) const {
    if (series.band.empty()) return "";
    std::string outline;
    for (Index s = 0; s < count_of(series.band); ++s) {
      outline = fmt::format("{0:.1f},{1:.1f} {2}{0:.1f},{3:.1f} ", x(s), y(series.band[s].first),
                            outline, y(series.band[s].second));
    }
    return fmt::format(R"(<polygon points="{}" opacity=".15"/>)", outline);
  }

  [[nodiscard]] std::string_view colour(Index number) const {
    if (plot_.series[number].in_focus) return kFocusColour;
    return muted_ ? kMutedColour : kSeriesColours[number % kSeriesColours.size()];
  }

  /// Draws a series: its band, its line, its points and its name.
  [[nodiscard]] std::string series(Index number) const {
    const Series& series = plot_.series[number];
    const bool grey = muted_ && !series.in_focus;
    const std::string name = escape_markup(series.name);
    std::string line;
    std::string marks;
    std::string end;
    for (Index s = 0; s < count_of(series.values); ++s) {
      const std::optional<double> value = series.values[s];
      if (!value) continue;
      end = fmt::format("{:.1f} {:.1f}", x(s), y(*value));
      line += (line.empty() ? 'M' : 'L') + end;
      marks += fmt::format(
          R"(<circle cx="{:.1f}" cy="{:.1f}" r="{}"><title>{}, {}: {:.4g}</title></circle>)", x(s),
          y(*value), grey ? 1.5 : 3, name, escape_markup(plot_.steps[s]), *value);
    }
    if (!muted_) {
      line += fmt::format("M{} {}h-20", kNamesLeft - 5, name_y_[number]);
    } else if (!end.empty()) {
      marks += fmt::format(R"(<path d="M{}H{}L{} {:.1f}" fill="none" stroke="{}" )"
                           R"(stroke-width=".7" stroke-dasharray="1 2"/>)",
                           end, x(count_of(plot_.steps) - 1), kNamesLeft - 3, name_y_[number],
                           colour(number));
    }
    return fmt::format(
        R"(<g class="series{0}" fill="{1}">{2}<path d="{3}" fill="none" stroke="{1}" )"
        R"(stroke-width="{4}" stroke-dasharray="{5}"/>{6})"
        R"(<text x="{7}" y="{8:.1f}" dy="4" fill="{9}" font-weight="{10}">{11}</text></g>)"
        "\n",
        series.in_focus ? " focus" : "", colour(number), band(series), line,
        series.in_focus ? 3 : (grey ? 1 : 1.5),
        kSeriesDashes[muted_ ? 0 : number / kSeriesColours.size() % kSeriesDashes.size()], marks,
        kNamesLeft, name_y_[number], series.in_focus ? kFocusColour : kInkColour,
        series.in_focus ? "bold" : "normal", name);
  }

  const LinePlot& plot_;
  ValueAxis axis_;
  bool muted_;  // There is a focus, and the others are too many for a colour each.
  std::vector<double> name_y_;
};

}  // namespace

std::string to_svg(const LinePlot& plot) { return LineDrawing(plot).document(); }

}  // namespace supersched
