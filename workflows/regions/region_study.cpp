#include "workflows/regions/region_study.hpp"

#include <fmt/format.h>

#include "workflows/output/line_plot.hpp"

namespace supersched {
namespace {

constexpr int kRatioDecimals = 2;
constexpr auto kSpeedLabel = "useful instructions per cycle";

template <class Number>
std::optional<double> quotient(Number dividend, Number divisor) {
  if (divisor <= 0) return std::nullopt;
  return static_cast<double>(dividend) / static_cast<double>(divisor);
}

/// The heuristic's cell, and the optimum's: a range while some region is not proved.
template <class Speed>
void add_speed_cells(std::vector<Cell>& row, Speed speed) {
  row.push_back(Cell::number(speed(&RegionTally::heuristic_cycles), kRatioDecimals));
  const std::optional<double> reached = speed(&RegionTally::best_cycles);
  const std::optional<double> possible = speed(&RegionTally::least_cycles);
  row.push_back(reached && possible ? Cell::range(*reached, *possible, kRatioDecimals)
                                    : Cell::number(std::nullopt, kRatioDecimals));
}

Cell growth_cell(const RegionTally& tally) {
  return Cell::number(quotient(tally.size_after, tally.size_before), kRatioDecimals);
}

}  // namespace

void RegionStudy::add(const std::string& program, std::span<const RegionTally> tallies) {
  std::vector<RegionTally>& sums = programs_.try_emplace(program, kinds_.size()).first->second;
  for (std::size_t k = 0; k < kinds_.size(); ++k) sums[k] += tallies[k];
}

std::optional<double> RegionStudy::mean_speed(std::size_t kind, double RegionTally::*cycles) const {
  double programs = 0;
  double slowness = 0;
  for (const auto& [name, tallies] : programs_) {
    if (const auto each = quotient(tallies[kind].*cycles, tallies[kind].useful_instructions)) {
      programs += 1;
      slowness += *each;
    }
  }
  return quotient(programs, slowness);
}

RegionTally RegionStudy::total(std::size_t kind) const {
  RegionTally sum;
  for (const auto& [name, tallies] : programs_) sum += tallies[kind];
  return sum;
}

Table RegionStudy::speed_table() const {
  Table table{.title = "Useful instructions per cycle",
              .columns = {"program"},
              .note =
                  "Under a kind's name is the heuristic, and beside it the optimum: a range if "
                  "some region was not proved."};
  for (const RegionKind& kind : kinds_) {
    table.columns.emplace_back(kind.name);
    table.columns.push_back(fmt::format("{} optimal", kind.name));
  }
  for (const auto& [name, tallies] : programs_) {
    std::vector<Cell>& row = table.rows.emplace_back(1, name);
    for (const RegionTally& tally : tallies) {
      add_speed_cells(
          row, [&](auto cycles) { return quotient(tally.useful_instructions, tally.*cycles); });
    }
  }
  std::vector<Cell>& means = table.rows.emplace_back(1, "harmonic mean");
  for (std::size_t k = 0; k < kinds_.size(); ++k) {
    add_speed_cells(means, [&](auto cycles) { return mean_speed(k, cycles); });
  }
  return table;
}

Table RegionStudy::growth_table() const {
  Table table{.title = "Code growth",
              .columns = {"program"},
              .note = "Instructions after tail duplication and repair copies, over those before."};
  for (const RegionKind& kind : kinds_) table.columns.emplace_back(kind.name);
  for (const auto& [name, tallies] : programs_) {
    std::vector<Cell>& row = table.rows.emplace_back(1, name);
    for (const RegionTally& tally : tallies) row.push_back(growth_cell(tally));
  }
  std::vector<Cell>& totals = table.rows.emplace_back(1, "all");
  for (std::size_t k = 0; k < kinds_.size(); ++k) totals.push_back(growth_cell(total(k)));
  return table;
}

Table RegionStudy::kinds_table() const {
  Table table{.title = "Regions",
              .columns = {"kind", "growth limit", "regions", "mean size", "executed", "proved",
                          "copies made", "copies kept"},
              .note = "Only executed regions are solved. Copies are kept under the heuristic."};
  for (std::size_t k = 0; k < kinds_.size(); ++k) {
    const RegionTally sum = total(k);
    table.rows.push_back({kinds_[k].name, Cell::number(kinds_[k].max_growth, kRatioDecimals),
                          sum.regions, Cell::number(quotient(sum.size_after, sum.regions), 1),
                          sum.executed, sum.proved, sum.copies_made, sum.copies_kept});
  }
  return table;
}

std::vector<Figure> RegionStudy::plots() const {
  LinePlot means{.x_label = "kind of region", .y_label = kSpeedLabel};
  for (const RegionKind& kind : kinds_) means.steps.emplace_back(kind.name);
  LinePlot each = means;
  means.series = {{"heuristic"}, {"best found"}};
  for (std::size_t k = 0; k < kinds_.size(); ++k) {
    means.series[0].values.push_back(mean_speed(k, &RegionTally::heuristic_cycles));
    means.series[1].values.push_back(mean_speed(k, &RegionTally::best_cycles));
  }
  for (const auto& [name, tallies] : programs_) {
    Series& series = each.series.emplace_back(Series{name});
    for (const RegionTally& tally : tallies) {
      series.values.push_back(quotient(tally.useful_instructions, tally.best_cycles));
    }
  }
  return {{"ipc", "Harmonic mean over the programs", to_svg(means)},
          {"ipc-by-program", "Each program, with the best schedules found", to_svg(each)}};
}

Report RegionStudy::report(const Machine& machine, const Heuristic& heuristic) const {
  return {.command = "regions",
          .title = "What each kind of region is worth",
          .method = fmt::format(
              "Each function is cut into regions, which are scheduled by the heuristic '{}' and by "
              "the solver. A region's cycles are its count times its expected cycles; caches and "
              "latencies between regions are ignored. Repair copies and instructions speculated "
              "from another path are not useful. Loads are {}speculated.",
              heuristic.name, machine.speculate_loads ? "" : "not "),
          .sections = {{.machine = machine.name,
                        .tables = {{"ipc", speed_table()},
                                   {"code_growth", growth_table()},
                                   {"regions", kinds_table()}},
                        .plots = plots()}}};
}

}  // namespace supersched
