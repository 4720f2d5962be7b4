
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "models/graph.hpp"
#include "workflows/output/chart_layout.hpp"
#include "workflows/output/drawings.hpp"
#include "workflows/output/text.hpp"

namespace supersched {

std::string to_dot(const Block& block, std::span<const Cycle> cycles) {
  // Graphviz reads both entities and backslashes in a label.
  const auto escaped = [](std::string_view text) {
    return boost::algorithm::replace_all_copy(escape_markup(text), "\\", "\\\\");
  };
  std::string text = fmt::format("digraph G {{\nlabel=\"{}\";\nlabelloc=t;\nnode [shape=box];\n",
                                 escaped(block.name));
  const std::vector<std::string> labels = instruction_labels(block);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const Instruction& instruction = block.instructions[i];
    text += fmt::format(
        "{}[label=\"{}{}\"{}{}];\n", i, escaped(labels[i]),
        cycles.empty() ? "" : fmt::format("\\ncycle {}", cycles[i]),
        instruction.exit ? fmt::format(", style=filled, fillcolor=\"{}\"", kExitColour) : "",
        instruction.serializing ? ", penwidth=2.5" : "");
  }
  const std::vector<Edge> edges = edges_with_implied(block, exits_of(block));
  for (std::size_t e = 0; e < edges.size(); ++e) {
    const bool written = e < block.edges.size();
    const auto [from, to, least, most] = edges[e];
    const std::string delay =
        most == kNever ? fmt::to_string(least) : fmt::format("\"{}..{}\"", least, most);
    text += fmt::format("{}->{} [{}];\n", from, to, written ? "label=" + delay : "style=dashed");
  }
  return text + "}\n";
}

}  // namespace supersched
