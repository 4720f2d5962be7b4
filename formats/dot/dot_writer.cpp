#include <cmath>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "formats/block_json.hpp"
#include "formats/dot/block_dot.hpp"
#include "formats/instruction_fields.hpp"
#include "formats/json_line.hpp"

namespace supersched {
namespace {

/// Text is quoted, and so is an exponent, which DOT's numerals cannot have.
template <class T>
std::string dot_value(const T& value) {
  std::string text = fmt::to_string(value);
  if constexpr (std::is_floating_point_v<T>) text = json_number(value);
  if (std::is_same_v<T, bool> || (std::is_arithmetic_v<T> && text.find('e') == std::string::npos))
    return text;
  boost::algorithm::replace_all(text, "\\", "\\\\");
  return '"' + boost::algorithm::replace_all_copy(text, "\"", "\\\"") + '"';
}

std::string dot_node(const Block& block, Index i) {
  const Instruction& instruction = block.instructions[i];
  std::string text = fmt::format("  {} [", i);
  const auto write = [&](std::string_view name, const auto& value) {
    text += fmt::format("{}={}, ", name == "node" ? "\"node\"" : name, dot_value(value));
  };
  write_fields(block, instruction, blank_instruction(), write);
  const Schedule& pins = block.partial.cycles;
  if (!pins.empty() && pins[i] != kUnscheduled) write("cycle", pins[i]);
  const std::string& shown = instruction.op.empty() ? instruction.class_name : instruction.op;
  return text + fmt::format("label={}];\n",
                            dot_value(fmt::format("{} {}", i, shown.empty() ? "end" : shown)));
}

std::string dot_delays(const Edge& edge) {
  const bool stated = edge.latency != kUnstated;
  if (edge.most == kNever)
    return stated ? fmt::format(" [latency={0}, label={0}]", edge.latency) : "";
  if (!stated) return fmt::format(" [most={}]", edge.most);
  return fmt::format(R"( [latency={0}, most={1}, label="{0}..{1}"])", edge.latency, edge.most);
}

}  // namespace

std::string block_to_dot(const Block& block) {
  std::string text = fmt::format("digraph {} {{\n", dot_value(block.name));
  const auto write = [&](std::string_view name, const auto& value) {
    text += fmt::format("  {}={};\n", name, dot_value(value));
  };
  write("group", block.group);
  if (!std::isnan(block.frequency)) write("frequency", block.frequency);
  if (!block.nodes.empty()) write("nodes", tree_nodes_to_json(block.nodes));
  if (!block.values.empty()) write("values", values_to_json(block.values));
  if (block.partial.from != 1) write("from", block.partial.from);
  if (!block.partial.order.empty())
    write("order", fmt::format("[{}]", fmt::join(block.partial.order, ",")));
  for (Index i = 0; i < count_of(block.instructions); ++i) text += dot_node(block, i);
  for (const Edge& edge : block.edges)
    text += fmt::format("  {} -> {}{};\n", edge.from, edge.to, dot_delays(edge));
  return text + '}';
}

}  // namespace supersched
