#include "workflows/output/instruction_label.hpp"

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

}  // namespace supersched
