#include <doctest/doctest.h>

#include "formats/machine_file.hpp"
#include "models/checker.hpp"
#include "models/input_error.hpp"
#include "models/pipeline_order.hpp"
#include "tests/support/random_pipelines.hpp"

namespace supersched::testing {
namespace {

const Machine& two_pipes() {
  static const Machine machine = parse_machine({.text = R"({
    "name": "two-pipes", "in_order": true, "issue_width": 2,
    "units": {"a": 1, "b": 1, "div": 1}, "groups": {"either": ["b", "a"]},
    "classes": {"alu": {"uses": {"either": 1}}, "load": {"uses": {"a": 1}},
                "div": {"uses": {"div": 4, "b": 1}, "out_of_order": true},
                "first": {"uses": {}, "begins_group": true},
                "last": {"uses": {}, "ends_group": true},
                "wide": {"uses": {}, "micro_ops": 3}}})"});
  return machine;
}

Schedule cycles_as_written(const std::vector<Instruction>& instructions) {
  const Block block{.instructions = instructions};
  const Problem problem = make_problem(block, two_pipes());
  Schedule cycles = run_in_order(problem, problem.graph.order());
  const std::vector<Index> order = pipeline_order(problem, cycles).value();
  cycles.pop_back();
  REQUIRE(check(block, two_pipes(), cycles, order).broken_rule == "");
  return cycles;
}

}  // namespace

TEST_CASE("each rule of a pipeline delays what it should") {
  CHECK(cycles_as_written({{"alu"}, {"alu"}, {"alu"}}) == Schedule{1, 1, 2});
  // Two reservations, one of them long.
  CHECK(cycles_as_written({{"div"}, {"div"}}) == Schedule{1, 5});
  // In-order write-back, and what is exempt.
  CHECK(cycles_as_written({{"load", 4}, {"alu", 1}}) == Schedule{1, 4});
  CHECK(cycles_as_written({{"div", 9}, {"alu", 1}}) == Schedule{1, 1});
  CHECK(cycles_as_written({{"alu", 3}, {.class_name = "load", .latency = 3, .first_write = 1}}) ==
        Schedule{1, 3});
  // Issue groups.
  CHECK(cycles_as_written({{"alu"}, {"first"}, {"alu"}}) == Schedule{1, 2, 2});
  CHECK(cycles_as_written({{"last"}, {"alu"}}) == Schedule{1, 2});
  CHECK(cycles_as_written({{"wide"}, {"alu"}, {"alu"}}) == Schedule{1, 2, 3});
  // It is pipe a's turn at the second alu, so the load must wait although pipe b is idle.
  CHECK(cycles_as_written({{"alu"}, {"load"}}) == Schedule{1, 1});
  CHECK(cycles_as_written({{"alu"}, {"last"}, {"alu"}, {"load"}}) == Schedule{1, 1, 2, 3});
}

TEST_CASE("the checker takes an order's own cycles and no others") {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    const auto [block, machine] = random_pipeline(seed, {.most = 14});
    INFO(block.name);
    const Problem problem = make_problem(block, machine);
    Schedule cycles = run_in_order(problem, problem.graph.order());
    const std::vector<Index> order = pipeline_order(problem, cycles).value();
    const double cost = problem.in_cycles(problem.cost(cycles));
    cycles.resize(order.size());
    REQUIRE(check(block, machine, cycles, order).broken_rule == "");
    REQUIRE(check(block, machine, cycles, order).cost == cost);
    REQUIRE(!check(block, machine, cycles).valid());
    for (const Cycle change : {-1, 1}) {
      Schedule changed = cycles;
      changed[seed % cycles.size()] += change;
      REQUIRE(!check(block, machine, changed, order).valid());
    }
  }
}

TEST_CASE("a pipeline's file gives the same machine when it is written and read") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Machine machine = random_pipeline(seed).machine;
    const std::string text = machine_to_json(machine);
    const Machine read = parse_machine({.text = text});
    REQUIRE(machine_to_json(read) == text);
    for (const InstructionClass& known : machine.classes) {
      REQUIRE(read.class_named(known.name).needs == known.needs);
    }
  }
}

TEST_CASE("what has no meaning on a pipeline is refused") {
  const auto refused = [](const Block& block, const char* cause) {
    CHECK_THROWS_WITH_AS(make_problem(block, two_pipes()), doctest::Contains(cause), InputError);
  };
  refused({.instructions = {{"alu", 1, 2}}}, "occupancy");
  refused({.instructions = {{.class_name = "alu", .joined = true}}}, "join");
  refused({.instructions = {{"alu"}}, .partial = {1, {2}}}, "no pin can lie after");
  refused({.instructions = {{.exit = 1, .marker = true}, {.class_name = "alu", .exit = 1}}},
          "marker");
  const auto refused_machine = [](const std::string& fields, const char* cause) {
    const std::string text =
        R"({"in_order": true, "issue_width": 2, "units": {"a": 1, "b": 1}, )" + fields + "}";
    CHECK_THROWS_WITH_AS(parse_machine({.text = text}), doctest::Contains(cause), InputError);
  };
  refused_machine(R"("classes": {"x": {"uses": {"c": 1}}})", "unknown unit \"c\"");
  refused_machine(R"("groups": {"g": ["a"], "h": ["a", "b"]}, "classes": {"x": {"uses": {}}})",
                  "in one already");
  refused_machine(R"("groups": {"g": ["a"]}, "classes": {"x": {"uses": {"a": 1, "g": 1}}})",
                  "too many times");
}

}  // namespace supersched::testing
