#include "workflows/output/chart_layout.hpp"

#include <fmt/format.h>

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

ChartRows chart_rows(const Problem& problem, std::span<const Schedule> schedules,
                     Cycle shortest_stretch) {
  ChartRows rows{{1, 0}};
  for (const Schedule& cycles : schedules) {
    for (Index i = 0; i < problem.instruction_count; ++i) {
      for (const Cycle offset : {0, 1, problem.kind_of(i).occupancy}) rows[cycles[i] + offset];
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
