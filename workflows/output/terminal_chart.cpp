#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "workflows/output/chart_layout.hpp"
#include "workflows/output/drawings.hpp"
#include "workflows/output/table.hpp"

namespace supersched {
namespace {

Table cycle_by_unit(const Block& block, const Machine& machine, const Result& result) {
  const Problem problem = make_problem(block, machine);
  const ChartRows rows = chart_rows(problem, {&result.cycles, 1}, 1);
  const std::vector<std::string> labels = instruction_labels(block);
  std::map<Index, std::vector<std::string>> columns;  // The key is the unit.
  for (const Index i : result.order) {
    const Kind& kind = problem.kind_of(i);
    const Cycle issue = result.cycles[i];
    std::vector<std::string>& column = columns.try_emplace(kind.unit, rows.size()).first->second;
    for (auto row = rows.find(issue); row->first < issue + kind.occupancy; ++row) {
      std::string& cell = column[row->second];
      if (row->first > issue && cell.ends_with('|')) continue;
      if (!cell.empty()) cell += ", ";
      cell += row->first > issue ? "|" : labels[i] + (kind.serializing ? " *" : "");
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

}  // namespace

std::string terminal_chart(const Block& block, const Machine& machine, const Result& result) {
  std::string text = printable(fmt::format("{} on {}", block.name, machine.name)) + "\n\n";
  if (!result.cycles.empty()) text += to_terminal(cycle_by_unit(block, machine, result)) + '\n';
  if (result.cost) text += fmt::format("cost {:.10g}, ", *result.cost);
  if (result.lower_bound) text += fmt::format("lower bound {:.10g}, ", *result.lower_bound);
  return text + fmt::format("{}, {:.6f} s\n", name_of(result.status), result.seconds);
}

}  // namespace supersched
