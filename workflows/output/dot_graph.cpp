#include "workflows/output/dot_graph.hpp"

#include <sstream>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphviz.hpp>
#include <fmt/format.h>

#include "models/graph.hpp"
#include "workflows/output/instruction_label.hpp"
#include "workflows/output/markup.hpp"

namespace supersched {
namespace {

struct DotAttributes {
  std::string text;
};

using DotGraph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS,
                                       DotAttributes, DotAttributes>;

/// Boost escapes only quotes, but Graphviz also reads entities and backslashes in a label.
std::string dot_text(std::string_view text) {
  std::string out;
  for (const char c : escape_markup(text)) out.append(c == '\\' ? 2 : 1, c);
  return out;
}

DotGraph dot_graph(const Block& block, std::span<const Cycle> cycles) {
  DotGraph graph(block.instructions.size());
  const std::vector<std::string> labels = instruction_labels(block);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const Instruction& instruction = block.instructions[i];
    graph[i].text = fmt::format(R"([label="{}{}"{}{}])", dot_text(labels[i]),
                                cycles.empty() ? "" : fmt::format("\\ncycle {}", cycles[i]),
                                instruction.exit ? R"(, style=filled, fillcolor="#ffbe76")" : "",
                                instruction.serializing ? ", penwidth=2.5" : "");
  }
  const std::vector<Edge> edges = edges_with_implied(block, exits_of(block));
  for (std::size_t e = 0; e < edges.size(); ++e) {
    const auto [from, to, latency] = edges[e];
    const bool written = e < block.edges.size();
    boost::add_edge(from, to, {written ? fmt::format("[label={}]", latency) : "[style=dashed]"},
                    graph);
  }
  return graph;
}

}  // namespace

std::string to_dot(const Block& block, std::span<const Cycle> cycles) {
  const DotGraph graph = dot_graph(block, cycles);
  const auto write_attributes = [&](std::ostream& out, auto part) { out << graph[part].text; };
  std::ostringstream text;
  boost::write_graphviz(text, graph, write_attributes, write_attributes, [&](std::ostream& out) {
    out << fmt::format("label=\"{}\";\nlabelloc=t;\nnode [shape=box];\n", dot_text(block.name));
  });
  return text.str();
}

}  // namespace supersched
