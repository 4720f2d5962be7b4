#include "workflows/terminal_chart.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "models/problem.hpp"
#include "workflows/output/instruction_label.hpp"
#include "workflows/output/table.hpp"

namespace supersched {
namespace {

/// By unit: what a stretch of cycles shows. Nothing issues or ends after its first cycle.
using ChartStretch = std::map<Index, std::string>;

Table cycle_by_unit(const Block& block, const Machine& machine, const Result& result) {
  const Problem problem = make_problem(block, machine);
  std::map<Cycle, ChartStretch> stretches{{1, {}}};
  ChartStretch units;
  for (const Index i : result.order) {
    const Kind& kind = problem.kind_of(i);
    for (const Cycle offset : {0, 1, kind.occupancy}) stretches[result.cycles[i] + offset];
    units[kind.unit] = kind.unit == kNoUnit ? "no unit" : machine.units[kind.unit].name;
  }
  const std::vector<std::string> labels = instruction_labels(block);
  for (const Index i : result.order) {
    const Kind& kind = problem.kind_of(i);
    const Cycle issue = result.cycles[i];
    for (auto row = stretches.find(issue); row->first < issue + kind.occupancy; ++row) {
      std::string& cell = row->second[kind.unit];
      if (row->first > issue && cell.ends_with('|')) continue;
      if (!cell.empty()) cell += ", ";
      cell += row->first > issue ? "|" : labels[i] + (kind.serializing ? " *" : "");
    }
  }
  Table table{.columns = {"cycle"}};
  for (const auto& [unit, name] : units) table.columns.push_back(name);
  for (auto row = stretches.begin(); std::next(row) != stretches.end(); ++row) {
    const Cycle last = std::next(row)->first - 1;
    std::vector<Cell>& cells = table.rows.emplace_back();
    cells.emplace_back(last > row->first ? fmt::format("{}-{}", row->first, last)
                                         : fmt::to_string(last));
    for (const auto& [unit, name] : units) cells.emplace_back(row->second[unit]);
  }
  if (std::ranges::any_of(problem.kinds, &Kind::serializing)) table.note = "* serializes. ";
  if (std::ranges::max(problem.kinds, {}, &Kind::occupancy).occupancy > 1) {
    table.note += "| is a unit that is still held.";
  }
  return table;
}

}  // namespace

std::string terminal_chart(const Block& block, const Machine& machine, const Result& result) {
  std::string text = printable(fmt::format("{} on {}", block.name, machine.name)) + "\n\n";
  if (!result.cycles.empty()) text += to_terminal(cycle_by_unit(block, machine, result)) + '\n';
  if (result.cost) text += fmt::format("cost {:.10g}, ", *result.cost);
  if (result.lower_bound) text += fmt::format("lower bound {:.10g}, ", *result.lower_bound);
  return text + fmt::format("{}, {:.6f} s\n", name_of(result.status), result.seconds);
}

}  // namespace supersched
