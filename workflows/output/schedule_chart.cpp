
#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include "models/problem.hpp"
#include "workflows/output/chart_layout.hpp"
#include "workflows/output/drawings.hpp"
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

/// One schedule, with each hold in the first free lane of its unit.
struct ChartPanel {
  struct Lane {
    Index unit;
    Cycle free_from;
  };

  explicit ChartPanel(const ChartHolds& holds) : lane_of(holds.size()) {
    std::vector<Index> order(holds.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](Index h) { return std::pair(holds[h].unit, holds[h].first); });
    for (const Index h : order) {
      const auto free = std::ranges::find_if(lanes, [&](const Lane& lane) {
        return lane.unit == holds[h].unit && lane.free_from <= holds[h].first;
      });
      lane_of[h] = static_cast<Index>(free - lanes.begin());
      if (free == lanes.end()) lanes.emplace_back();
      lanes[lane_of[h]] = {holds[h].unit, holds[h].end};
    }
  }

  std::vector<Lane> lanes;
  std::vector<Index> lane_of;
};

std::string clipped_text(Index lane, int top, std::string_view text) {
  return fmt::format(
      R"(<svg x="{}" y="{}" width="{}" height="{}"><text x="4" y="14">{}</text></svg>)",
      lane * kLaneWidth, top, kLaneWidth - 4, kRowHeight, escape_markup(text));
}

std::string draw_instructions(const Block& block, const Problem& problem, const ChartHolds& holds,
                              const ChartPanel& panel, const ChartRows& rows) {
  const std::vector<std::string> labels = instruction_labels(block);
  std::string out;
  for (Index h = 0; h < count_of(holds); ++h) {
    const auto [i, unit, issue, end] = holds[h];
    const Kind& kind = problem.kind_of(i);
    const int top = row_top(rows, issue);
    const char* const colour = kUnitColours[std::max(unit, 0) % kUnitColours.size()];
    out += fmt::format(
        R"(<g class="instruction"><title>{}: cycle {}, latency {}</title>)"
        R"(<rect x="{}" y="{}" width="{}" height="{}" rx="3" fill="{}" stroke="{}"/>{}</g>)"
        "\n",
        escape_markup(labels[i]), issue, problem.nodes[i].latency, panel.lane_of[h] * kLaneWidth,
        top + 1, kLaneWidth - 3, row_top(rows, end) - top - 2,
        block.instructions[i].exit ? kExitColour : colour, kind.serializing ? "#1c2330" : "none",
        clipped_text(panel.lane_of[h], top, labels[i]));
  }
  return out;
}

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
  std::vector<ChartHolds> all(schedules.size());
  std::ranges::transform(schedules, all.begin(), [&](const TitledSchedule& schedule) {
    return chart_holds(block, machine, problem, schedule.cycles);
  });
  const ChartRows rows = chart_rows(all, kShortestStretch);
  std::string panels;
  int width = kChartLeft;
  for (std::size_t s = 0; s < schedules.size(); ++s) {
    const ChartPanel panel(all[s]);
    std::string drawn;
    for (Index l = 0; l < count_of(panel.lanes); ++l) {
      drawn += clipped_text(l, kChartTop - kRowHeight, unit_label(machine, panel.lanes[l].unit));
    }
    drawn += draw_instructions(block, problem, all[s], panel, rows);
    panels += fmt::format(R"svg(<g class="schedule" transform="translate({} 0)">)svg"
                          R"(<text y="36" font-weight="bold" font-size="12">{}</text>{}</g>)",
                          width, escape_markup(schedules[s].title), drawn);
    width += std::max(kNarrowestPanel, count_of(panel.lanes) * kLaneWidth) + kPanelGap;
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
