#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "bounds/urgency.hpp"
#include "workflows/output/chart_layout.hpp"
#include "workflows/output/drawings.hpp"
#include "workflows/output/table.hpp"

namespace supersched {
namespace {

Table cycle_by_unit(const Block& block, const Machine& machine, const Result& result) {
  const Problem problem = make_problem(block, machine);
  ChartHolds holds = chart_holds(block, machine, problem, result.cycles, result.options);
  const std::vector<Index> places = places_in(result.order);
  std::ranges::stable_sort(holds, {}, [&](const ChartHold& it) { return places[it.instruction]; });
  const ChartRows rows = chart_rows({&holds, 1}, 1);
  const std::vector<std::string> labels = instruction_labels(block);
  std::map<Index, std::vector<std::string>> columns;  // The key is the unit.
  for (const auto [i, unit, issue, end] : holds) {
    std::vector<std::string>& column = columns.try_emplace(unit, rows.size()).first->second;
    for (auto row = rows.find(issue); row->first < end; ++row) {
      std::string& cell = column[row->second];
      if (row->first > issue && cell.ends_with('|')) continue;
      if (!cell.empty()) cell += ", ";
      cell += row->first > issue ? "|" : labels[i] + (problem.kind_of(i).serializing ? " *" : "");
    }
  }
  Table table{.columns = {"cycle"}};
  for (auto row = rows.begin(); std::next(row) != rows.end(); ++row) {
    const Cycle last = std::next(row)->first - 1;
    table.rows.push_back(
        {last > row->first ? fmt::format("{}-{}", row->first, last) : fmt::to_string(last)});
  }
  for (const auto& [unit, cells] : columns) {
    table.columns.push_back(unit_label(machine, unit));
    for (std::size_t r = 0; r < table.rows.size(); ++r) table.rows[r].emplace_back(cells[r]);
  }
  if (std::ranges::any_of(problem.kinds, &Kind::serializing)) table.note = "* serializes. ";
  if (std::ranges::max(problem.kinds, {}, &Kind::occupancy).occupancy > 1) {
    table.note += "| is a unit that is still held.";
  }
  return table;
}

Table cost_by_registers(const Tradeoff& tradeoff) {
  Table table{.columns = {"registers", "cost", "lower bound"}};
  for (const auto [registers, cost, bound] : tradeoff.steps)
    table.rows.push_back({std::int64_t{registers}, Cell::number(cost, 4), Cell::number(bound, 4)});
  if (!tradeoff.proved)
    table.note = "The limit ran out: fewer registers or cycles may be possible.";
  return table;
}

}  // namespace

std::string terminal_chart(const Block& block, const Machine& machine, const Result& result) {
  std::string text = printable(fmt::format("{} on {}", block.name, machine.name)) + "\n\n";
  if (!result.cycles.empty()) text += to_terminal(cycle_by_unit(block, machine, result)) + '\n';
  if (result.tradeoff) text += to_terminal(cost_by_registers(*result.tradeoff)) + '\n';
  for (const auto& [file, peak] : result.pressure)
    text += printable(fmt::format("peak pressure in {}: {}", file, peak)) + '\n';
  if (result.cost) text += fmt::format("cost {:.10g}, ", *result.cost);
  if (result.lower_bound) text += fmt::format("lower bound {:.10g}, ", *result.lower_bound);
  return text + fmt::format("{}, {:.6f} s\n", name_of(result.status), result.seconds);
}

}  // namespace supersched
