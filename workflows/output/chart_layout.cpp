#include "workflows/output/chart_layout.hpp"

#include <fmt/format.h>

#include "models/option_search.hpp"

namespace supersched {

std::vector<std::string> instruction_labels(const Block& block) {
  std::vector<std::string> labels;
  labels.reserve(block.instructions.size());
  for (const Instruction& instruction : block.instructions) {
    labels.push_back(fmt::format("{} {}", labels.size(),
                                 instruction.op.empty() ? instruction.class_name : instruction.op));
  }
  const std::vector<Exit> exits = exits_of(block);
  double total = 0;
  for (const Exit& exit : exits) total += static_cast<double>(exit.weight);
  for (const Exit& exit : exits) {
    labels[exit.node] += fmt::format(" {:.3g}%", 100 * static_cast<double>(exit.weight) / total);
  }
  return labels;
}

std::string unit_label(const Machine& machine, Index unit) {
  return unit == kNoUnit ? "no unit" : machine.units[unit].name;
}

ChartHolds chart_holds(const Block& block, const Machine& machine, const Problem& problem,
                       const Schedule& cycles, std::vector<Index> options) {
  if (problem.options && options.empty())
    options = choose_options(problem, cycles).value_or(options);
  options.resize(problem.instruction_count);
  ChartHolds holds;
  for (Index i = 0; i < problem.instruction_count; ++i) {
    const Kind& kind = problem.kind_of(i);
    const Instruction& instruction = block.instructions[i];
    if (instruction.marker || machine.class_named(instruction.class_name).options.empty()) {
      holds.push_back({i, kind.unit, cycles[i], cycles[i] + kind.occupancy});
      continue;
    }
    for (const UnitUse& use : machine.class_named(instruction.class_name).options[options[i]])
      holds.push_back({i, use.unit, cycles[i], cycles[i] + use.cycles});
  }
  return holds;
}

ChartRows chart_rows(std::span<const ChartHolds> schedules, Cycle shortest_stretch) {
  ChartRows rows{{1, 0}};
  for (const ChartHolds& holds : schedules) {
    for (const ChartHold& hold : holds) {
      for (const Cycle cycle : {hold.first, hold.first + 1, hold.end}) rows[cycle];
    }
  }
  int number = 0;
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    row->second = number++;
    const auto next = std::next(row);
    if (next != rows.end() && next->first - row->first < shortest_stretch) rows[row->first + 1];
  }
  return rows;
}

}  // namespace supersched
