// These tests see the library through its installed headers, as a user's program does.
#include <doctest/doctest.h>
#include <supersched/supersched.hpp>

namespace supersched::testing {
namespace {

constexpr std::string_view kAsJson = R"({"edges": [[0, 1]], "instructions":
    [{"class": "memory"}, {"class": "integer"}, {"class": "complex"}, {"class": "complex"}]})";

/// Loads take 3 cycles, and a complex instruction holds its unit for 8.
Machine with_class_defaults() {
  return find_machine(SUPERSCHED_SOURCE_DIR "/instances/samples/dual-issue.json");
}

}  // namespace

TEST_CASE("what a block leaves out means the same in text and in code, with any machine") {
  const Machine machine = with_class_defaults();
  for (const Block& block : {
           read_block(kAsJson, machine),
           read_block(kAsJson),
           read_block("digraph { a[class=memory] b[class=integer] c, d[class=complex] a -> b }"),
           Block{.instructions = {{"memory"}, {"integer"}, {"complex"}, {"complex"}},
           .edges = {{0, 1}}},
       }) {
    CHECK(solve(block, machine).cost == 17);
    CHECK(bound(block, machine) == 17);
    CHECK(schedule(block, machine).cost == 17);
    CHECK(label(block, machine).cost == 17);
    CHECK(verify(block, machine, Schedule{1, 4, 1, 9}).valid());
    CHECK_FALSE(verify(block, machine, Schedule{1, 3, 1, 9}).valid());
  }
  CHECK(solve(read_block(kAsJson), find_machine("realistic-6")).cost == 3);
}

TEST_CASE("an edge with no latency has its source's, and what is stated stands") {
  const auto cost = [](const Instruction& source, Edge edge) {
    return solve({.instructions = {source, {"integer"}}, .edges = {edge}}, with_class_defaults())
        .cost;
  };
  CHECK(cost({"memory", 5}, {.from = 0, .to = 1}) == 7);
  CHECK(cost({"memory", 1}, {.from = 0, .to = 1}) == 3);
  CHECK(cost({"memory", 5}, {.from = 0, .to = 1, .latency = 0}) == 2);
  CHECK_THROWS_AS(cost({"memory"}, {.from = 9, .to = 1}), InputError);
  CHECK_THROWS_AS(read_block(R"({"instructions": [{"class": "a", "latency": -2147483648}]})"),
                  InputError);
}

}  // namespace supersched::testing
