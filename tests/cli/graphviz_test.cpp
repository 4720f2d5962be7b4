// The DOT reader against Graphviz's own, on random graphs.
#include <iterator>
#include <random>
#include <set>
#include <sstream>

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

class RandomDot {
 public:
  explicit RandomDot(unsigned seed) : random_(seed), strict_(seed % 2 == 0) {}

  std::string graph() {
    return (strict_ ? "strict digraph {node[label=x];" : "digraph {node[label=x];") +
           statements(0) + "}\n";
  }

 private:
  std::string any(std::initializer_list<const char*> texts) {
    return texts.begin()[random_() % texts.size()];
  }

  std::string statements(int depth) {
    std::string text;
    for (auto count = random_() % 5; count > 0; --count) {
      const auto kind = random_() % 5;
      text += kind == 0 ? any({"node[latency=2]", "node[latency=3]", "edge[latency=4]",
                               "edge[latency=\"\"]", "edge[key=k]"})
                        : operand(depth);
      for (auto arrows = kind / 2; arrows > 0; --arrows) text += "->" + operand(depth);
      if (kind > 0) text += any({"", "[latency=5]", "[latency=<6>]", "[color=red][latency=7;]"});
      // In a subgraph, Graphviz lets a new key repeat an edge of a strict graph.
      if (kind > 1 && (!strict_ || depth == 0)) text += any({"", "[key=k]", "[key=j]"});
      text += ';';
    }
    return text;
  }

  std::string operand(int depth) {
    if (depth == 3 || random_() % 3 > 0)
      return any({"a", "b", "<b>", "c:p", "\"d\"", "a, e", "\"e\"+\"f\"", "ef, c"});
    const std::string head = any({"{", "subgraph {", "subgraph s {", "subgraph t {"});
    return head + statements(depth + 1) + '}';
  }

  std::mt19937 random_;
  bool strict_;
};

std::multiset<std::string> nodes_and_edges(const Block& block) {
  const auto shown = [](Cycle latency) {
    return latency == kUnstated ? "" : std::to_string(latency);
  };
  std::multiset<std::string> parts;
  for (const Instruction& node : block.instructions)
    parts.insert(node.op + ':' + shown(node.latency));
  for (const auto& [from, to, latency, most] : block.edges) {
    parts.insert(fmt::format("{}>{}:{}", block.instructions[from].op, block.instructions[to].op,
                             shown(latency)));
  }
  return parts;
}

}  // namespace

TEST_CASE("a random graph has the nodes, edges and latencies that Graphviz finds in it") {
  constexpr unsigned kGraphs = 500;
  std::string all;
  for (unsigned seed = 0; seed < kGraphs; ++seed) all += RandomDot(seed).graph();
  const Sandbox box;
  box.write("all.dot", all);
  const Run found = box.run(R"(gvpr -q 'N {printf("%s:%s ", name, aget($, "latency"))}
      E {printf("%s>%s:%s ", tail.name, head.name, aget($, "latency"))} END_G {print("")}' all.dot)");
  REQUIRE(std::ranges::count(found.out, '\n') == kGraphs);
  std::istringstream lines(found.out);
  std::string line;
  for (unsigned seed = 0; std::getline(lines, line); ++seed) {
    const std::string text = RandomDot(seed).graph();
    std::istringstream words(line);
    const std::multiset<std::string> expected(std::istream_iterator<std::string>{words}, {});
    INFO(text);
    CHECK(nodes_and_edges(parse_stated_block({Format::kDot, text})) == expected);
  }
}

}  // namespace supersched::testing
