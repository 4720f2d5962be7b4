#include "compiler/dependences.hpp"

#include <array>
#include <tuple>

#include <doctest/doctest.h>

#include "compiler/liveness.hpp"
#include "compiler/loops.hpp"

namespace supersched::testing {
namespace {

using Pairs = std::vector<std::pair<Index, Index>>;

Pairs pairs_of(DependenceBuilder&& builder) {
  Pairs pairs;
  for (const Edge& edge : to_edges(std::move(builder).take(), [](const auto&) { return 0; })) {
    pairs.emplace_back(edge.from, edge.to);
  }
  return pairs;
}

Pairs pairs_in_line(const std::vector<Operation>& code) {
  DependenceBuilder builder(1);
  for (Index i = 0; i < count_of(code); ++i) builder.add(i, code[i]);
  return pairs_of(std::move(builder));
}

Operation writing() { return {.defs = {0}}; }
Operation reading() { return {.uses = {0}}; }
Operation load_of(Alias alias) { return {.memory = {.reads = true, .alias = alias}}; }
Operation store_to(Alias alias) { return {.memory = {.writes = true, .alias = alias}}; }

}  // namespace

TEST_CASE("registers order reads and writes, but not reads among themselves") {
  CHECK(pairs_in_line({writing(), reading(), reading(), writing()}) ==
        Pairs{{0, 1}, {0, 2}, {0, 3}, {1, 3}, {2, 3}});
}

TEST_CASE("memory accesses are ordered only where they may overlap") {
  CHECK(pairs_in_line({store_to(0), store_to(1), load_of(0), load_of(kAnyMemory)}) ==
        Pairs{{0, 2}, {0, 3}, {1, 3}});
  CHECK(pairs_in_line({load_of(kConstantMemory), load_of(0), store_to(kAnyMemory),
                       load_of(kConstantMemory), store_to(1)}) == Pairs{{1, 2}, {2, 4}});
}

TEST_CASE("calls, volatile accesses and barriers hold back only what they must") {
  CHECK(
      pairs_in_line({{.may_trap = true}, {}, {.kind = OperationKind::kCall}, {.may_trap = true}}) ==
      Pairs{{0, 2}, {2, 3}});
  CHECK(pairs_in_line({{.memory = {.is_volatile = true}}, {}, {.memory = {.is_volatile = true}}}) ==
        Pairs{{0, 2}});
  CHECK(pairs_in_line({{}, {}, {.is_fixed = true}, {}}) == Pairs{{0, 2}, {1, 2}, {2, 3}});
}

TEST_CASE("only what is harmless passes a branch, and paths do not see each other") {
  DependenceBuilder builder(1, /*speculate_loads=*/true);
  builder.add(0, {});
  const DependenceBuilder::Mark fork = builder.mark();
  builder.pass_branch(0, [](Register) { return true; });
  builder.add(1, load_of(0));
  builder.add(2, writing());
  builder.add(3, {.may_trap = true});
  builder.rewind(fork);
  builder.pass_branch(0, [](Register) { return false; });
  builder.add(4, writing());
  builder.add(5, store_to(0));
  CHECK(pairs_of(std::move(builder)) == Pairs{{0, 2}, {0, 3}, {0, 5}});
}

TEST_CASE("a loop's dependences keep their kind, register and distance") {
  const Operation read = reading();
  const Operation write = writing();
  std::vector<std::tuple<Index, Index, Hazard, int>> found;
  for (const Dependence& each : register_dependences(std::array{&read, &write}, 1, true)) {
    CHECK(each.reg == 0);
    found.emplace_back(each.from, each.to, each.hazard, each.distance);
  }
  CHECK(found == decltype(found){{1, 0, Hazard::kTrue, 1},
                                 {1, 1, Hazard::kOutput, 1},
                                 {0, 1, Hazard::kAnti, 0}});
}

TEST_CASE("each block is in its innermost loop") {
  Function function{.blocks = std::vector<BasicBlock>(6)};
  for (const auto& [from, to] : Pairs{{0, 1}, {1, 2}, {2, 3}, {3, 2}, {3, 4}, {4, 1}, {4, 5}}) {
    function.blocks[from].successors.push_back({to});
  }
  const Loops loops(function);
  CHECK(loops.innermost == std::vector<Index>{kNoLoop, 1, 2, 2, 1, kNoLoop});
  CHECK(loops.contains(1, 3));
  CHECK(!loops.contains(2, 4));
}

TEST_CASE("liveness goes round an irreducible loop and stops at writes") {
  FlowGraph graph(4);
  for (const auto& [from, to] : Pairs{{0, 1}, {0, 2}, {1, 2}, {2, 1}, {2, 3}}) {
    graph.add_edge(from, to);
  }
  graph.add_write(0, 0);
  graph.add_read(1, 0);
  graph.add_write(1, 0);
  graph.add_write(1, 1);
  graph.add_read(1, 1);
  graph.add_read(3, 1);
  CHECK(std::move(graph).live_in() == std::vector<RegisterSet>{{1}, {0}, {0, 1}, {1}});
}

}  // namespace supersched::testing
