#include "workflows/output/schedule_chart.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include "models/problem.hpp"
#include "workflows/output/chart_layout.hpp"
#include "workflows/output/text.hpp"

namespace supersched {
namespace {

constexpr int kRowHeight = 20;
constexpr int kLaneWidth = 96;
constexpr int kChartLeft = 56;
constexpr int kChartTop = 64;
constexpr int kPanelGap = 32;
constexpr int kNarrowestPanel = 3 * kLaneWidth;  // A title needs this much room.
constexpr Cycle kShortestStretch = 4;            // Shorter gaps are drawn to scale.

constexpr std::array kUnitColours{"#cfe3f7", "#d3efdc", "#e6dcf5", "#f4f1c9", "#d2eff0", "#f6dbe7"};

int row_top(const ChartRows& rows, Cycle cycle) { return kChartTop + rows.at(cycle) * kRowHeight; }

/// One schedule, with each instruction in the first free lane of its unit.
class ChartPanel {
 public:
  ChartPanel(const Problem& problem, const Schedule& cycles)
      : problem_(&problem), cycles_(&cycles), lane_(problem.instruction_count) {
    std::vector<Index> order(problem.instruction_count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(
        order, {}, [&](Index i) { return std::pair(problem.kind_of(i).unit, cycles[i]); });
    for (const Index i : order) place(i);
  }

  [[nodiscard]] int width() const {
    return std::max(kNarrowestPanel, count_of(lanes_) * kLaneWidth);
  }

  [[nodiscard]] std::string draw(const Block& block, const Machine& machine,
                                 const ChartRows& rows) const {
    std::string out;
    for (Index l = 0; l < count_of(lanes_); ++l) {
      out += clipped_text(l, kChartTop - kRowHeight, unit_label(machine, lanes_[l].unit));
    }
    const std::vector<std::string> labels = instruction_labels(block);
    for (Index i = 0; i < problem_->instruction_count; ++i) {
      out += draw_instruction(i, labels[i], block.instructions[i].exit.has_value(), rows);
    }
    return out;
  }

 private:
  struct Lane {
    Index unit;
    Cycle free_from;
  };

  void place(Index i) {
    const Kind& kind = problem_->kind_of(i);
    const auto free = std::ranges::find_if(lanes_, [&](const Lane& lane) {
      return lane.unit == kind.unit && lane.free_from <= (*cycles_)[i];
    });
    lane_[i] = static_cast<Index>(free - lanes_.begin());
    if (free == lanes_.end()) lanes_.emplace_back();
    lanes_[lane_[i]] = {kind.unit, (*cycles_)[i] + kind.occupancy};
  }

  static std::string clipped_text(Index lane, int top, std::string_view text) {
    return fmt::format(
        R"(<svg x="{}" y="{}" width="{}" height="{}"><text x="4" y="14">{}</text></svg>)",
        lane * kLaneWidth, top, kLaneWidth - 4, kRowHeight, escape_markup(text));
  }

  [[nodiscard]] std::string draw_instruction(Index i, const std::string& label, bool exit,
                                             const ChartRows& rows) const {
    const Kind& kind = problem_->kind_of(i);
    const Cycle cycle = (*cycles_)[i];
    const int top = row_top(rows, cycle);
    return fmt::format(
        R"(<g class="instruction"><title>{}: cycle {}, latency {}</title>)"
        R"(<rect x="{}" y="{}" width="{}" height="{}" rx="3" fill="{}" stroke="{}"/>{}</g>)"
        "\n",
        escape_markup(label), cycle, problem_->nodes[i].latency, lane_[i] * kLaneWidth, top + 1,
        kLaneWidth - 3, row_top(rows, cycle + kind.occupancy) - top - 2,
        exit ? kExitColour : kUnitColours[std::max(kind.unit, 0) % kUnitColours.size()],
        kind.serializing ? "#1c2330" : "none", clipped_text(lane_[i], top, label));
  }

  const Problem* problem_;
  const Schedule* cycles_;
  std::vector<Lane> lanes_;
  std::vector<Index> lane_;
};

std::string chart_grid(const ChartRows& rows, int width) {
  std::string out;
  for (auto row = rows.begin(); std::next(row) != rows.end(); ++row) {
    const Cycle last = std::next(row)->first - 1;
    out += fmt::format(
        R"(<path d="M0 {0}H{1}" stroke="#e7eaee"/>)"
        R"(<text x="{2}" y="{0}" dy="14" text-anchor="end" fill="#525c6b">{3}{4}</text>)"
        "\n",
        row_top(rows, row->first), width, kChartLeft - 8, last > row->first ? ".." : "", last);
  }
  return out;
}

}  // namespace

TitledSchedule titled_schedule(std::string_view by, double cost, Schedule cycles) {
  return {fmt::format("{}: cost {:.3f}", by, cost), std::move(cycles)};
}

std::string schedule_chart(const Block& block, const Machine& machine,
                           std::span<const TitledSchedule> schedules) {
  const Problem problem = make_problem(block, machine);
  std::vector<Schedule> all(schedules.size());
  std::ranges::transform(schedules, all.begin(), &TitledSchedule::cycles);
  const ChartRows rows = chart_rows(problem, all, kShortestStretch);
  std::string panels;
  int width = kChartLeft;
  for (const TitledSchedule& schedule : schedules) {
    const ChartPanel panel(problem, schedule.cycles);
    panels += fmt::format(R"svg(<g class="schedule" transform="translate({} 0)">)svg"
                          R"(<text y="36" font-weight="bold" font-size="12">{}</text>{}</g>)",
                          width, escape_markup(schedule.title), panel.draw(block, machine, rows));
    width += panel.width() + kPanelGap;
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart" width="{0}" height="{1}" )"
      R"(font-family="sans-serif" font-size="11" fill="#1c2330"><title>{2}</title>)"
      R"(<rect width="{0}" height="{1}" fill="#fff"/><text x="4" y="14" fill="#525c6b">)"
      "A row is a cycle. Exits are orange; serializing instructions are outlined.</text>\n"
      "{3}{4}</svg>\n",
      width, row_top(rows, rows.rbegin()->first) + 4, escape_markup(block.name),
      chart_grid(rows, width), panels);
}

}  // namespace supersched
