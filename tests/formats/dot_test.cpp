#include <doctest/doctest.h>
#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "tests/support/refusal.hpp"

namespace supersched::testing {
namespace {

Block from_dot(const std::string& body, std::string_view latency_attribute = "") {
  const std::string text = "digraph g {" + body + "}";
  return parse_block(
      {.format = Format::kDot, .text = text, .latency_attribute = latency_attribute});
}

/// The nodes' names, and then the edges.
std::string outline_of_dot(const std::string& body, const std::string& kind = "digraph") {
  const Block block = parse_block({Format::kDot, kind + " {node [label=x];" + body + "}"});
  std::string text;
  for (const Instruction& instruction : block.instructions) text += instruction.op + ' ';
  for (const auto& [from, to, latency, most] : block.edges)
    text += fmt::format("{}>{}:{} ", from, to, latency);
  return text;
}

std::string refusal_of_dot(const std::string& body) {
  return refusal_of([&] { from_dot(body); });
}

}  // namespace

TEST_CASE("a label is the class where none is given, as in the ExPRESS benchmarks") {
  const Block block = from_dot(R"(
      node [fontcolor=white,style=filled,color="160,60,176"];
      MUL_2 [label = MUL ];
      ADD_10 [label = ADD, class = integer ];
      MUL_2 -> ADD_10 [ name = 0 ];)");
  CHECK(block.name == "g");
  CHECK(block.instructions[0].class_name == "MUL");
  CHECK(block.instructions[0].op == "MUL_2");
  CHECK(block.instructions[1].class_name == "integer");
  CHECK(block.edges == std::vector<Edge>{{0, 1, 1}});
}

TEST_CASE("instructions come in the order that the file declares or else mentions them") {
  CHECK(outline_of_dot("z -> 10; 9 -> 10; 10; 9; z") == "10 9 z 2>0:1 1>0:1 ");
  CHECK(outline_of_dot("z -> y -> x; x [latency=2]") == "z y x 0>1:1 1>2:1 ");
}

TEST_CASE("DOT is read as Graphviz reads it") {
  CHECK(outline_of_dot("// one\n a /* two */ -> \"b\":p:n // three\n") == "a b 0>1:1 ");
  CHECK(outline_of_dot("été -> \"b\" + \"c\" [color=red latency=2; style=bold]") ==
        "été bc 0>1:2 ");
  CHECK(outline_of_dot("{a -> b} -> c") == "a b c 0>1:1 0>2:1 1>2:1 ");
  CHECK(outline_of_dot("subgraph s {edge [latency=5] a -> b} b -> c") == "a b c 0>1:5 1>2:1 ");
  CHECK(outline_of_dot("a [tooltip=<<b>}</b>>]; rankdir=LR; a -> b [Latency=\"3\"]") ==
        "a b 0>1:3 ");
  CHECK(from_dot("a [class=x, exit=2.5e-1]").instructions[0].exit == 0.25);
  CHECK(from_dot("a [class=x]; subgraph s { frequency=5 }").frequency == 1);
}

TEST_CASE("strict, key, lists, HTML strings and subgraphs mean what they do to Graphviz") {
  CHECK(outline_of_dot("a->b[latency=5]; a->b[latency=1]", "strict digraph") == "a b 0>1:1 ");
  CHECK(outline_of_dot("a->b[latency=5]; edge[latency=2] a->b", "strict digraph") == "a b 0>1:5 ");
  CHECK(outline_of_dot("a->b[key=k latency=5]; a->b[key=k latency=2]; a->b[key=j]") ==
        "a b 0>1:2 0>1:1 ");
  CHECK(outline_of_dot("a, b -> c, d") == "a b c d 0>2:1 0>3:1 1>2:1 1>3:1 ");
  CHECK(outline_of_dot("a, b [latency=4]; c; <b> -> c [latency=<2>]; a -> c") ==
        "a b c 1>2:2 0>2:4 ");
  CHECK(outline_of_dot("subgraph x {subgraph s {a}} subgraph y {subgraph s {b} -> c}") ==
        "a b c 1>2:1 ");
  CHECK(outline_of_dot("subgraph s {edge[latency=3] a} subgraph s {a -> b} -> c") ==
        "a b c 0>1:3 0>2:1 1>2:1 ");
  std::string empty;
  for (int i = 0; i < 20'000; ++i) empty += "{}";
  CHECK(outline_of_dot("a" + empty) == "a ");
}

TEST_CASE("a number that may be a latency is read by its name, and never passed over unasked") {
  const auto latency = [](const std::string& edge, std::string_view attribute) {
    return from_dot("node [class=x];" + edge, attribute).edges.at(0).latency;
  };
  for (const std::string name : {"label", "delay", "weight", "xlabel", "minlen", "Cycles"}) {
    for (const std::string& edge : {"a -> b [" + name + "=5]", "edge [" + name + "=5] a -> b"}) {
      CHECK(
          refusal_of([&] { latency(edge, ""); }).starts_with(R"(edge "a" -> "b": it has )" + name));
      CHECK(refusal_of([&] { latency(edge, "slip"); }).starts_with("edge"));
      CHECK(latency(edge, name) == 5);
      CHECK(latency(edge, "latency") == 1);
    }
  }
  CHECK(refusal_of([&] { latency("a -> b [label=\"RAW, 5 cycles\"]", ""); }).starts_with("edge"));
  CHECK(refusal_of([&] { latency("a -> b [label=RAW]", "label"); }) ==
        R"(edge "a" -> "b": "label" must be a number, but is "RAW")");
  CHECK(refusal_of([&] {
          latency("a [delay=5]; a -> b", "");
        }).starts_with("node \"a\": it has delay"));
  CHECK(latency("a [delay=5]; a -> b", "delay") == 5);
  CHECK(latency("a -> b [label=5, latency=2]", "") == 2);
  CHECK(latency("a -> b [label=r5, penwidth=2, color=\"#00ff00\"]", "") == 1);
}

TEST_CASE("bad DOT is refused with the cause") {
  CHECK(refusal_of_dot("a") == "node \"a\": it has neither a class nor a label");
  CHECK(refusal_of_dot("a [class=x, latency=soon]") ==
        "node \"a\": \"latency\" must be a number, but is \"soon\"");
  for (const std::string name : {"latncy", "lat", "latnecy", "latencyy"}) {
    CHECK(refusal_of_dot("a [" + name + "=1]") ==
          "unknown attribute \"" + name + "\"; is it \"latency\"?");
  }
  CHECK(refusal_of_dot("a -> ") == "broken DOT: expected a node, but found \"}\"");
  CHECK(refusal_of_dot(std::string(100, '{')) == "nesting is over the limit of 64 levels");
  CHECK(refusal_of([] {
          parse_block({Format::kDot, "graph { a -- b }"});
        }) == "broken DOT: a block must be a digraph, but starts \"graph\"");
  std::string groups;
  for (int i = 0; i <= 20'000; ++i) groups += "{}";
  CHECK(refusal_of_dot(groups) == "the subgraphs are over the limit of 20000");
  std::string many;
  for (int i = 0; i < 1000; ++i) many += fmt::format("{} ", i);
  CHECK(refusal_of_dot(fmt::format("{{{0}}} -> {{{0}}}", many)) ==
        "the nodes, edges and attributes are over the limit of 500000");
}

}  // namespace supersched::testing
