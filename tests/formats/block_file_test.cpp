#include "formats/block_file.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "formats/builtin_machines.hpp"
#include "formats/machine_file.hpp"
#include "formats/result_file.hpp"
#include "tests/support/random_cases.hpp"
#include "tests/support/random_trees.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/support/side_constraints.hpp"

namespace supersched::testing {
namespace {

std::string refusal_of_json(const std::string& text) {
  return refusal_of([&] { parse_block({.text = text, .line = 10}); });
}

std::string refusal_of_instruction(const std::string& fields) {
  return refusal_of_json(R"({"instructions": [{"class": "a", )" + fields + "}]}");
}

Machine machine_with_defaults() {
  return parse_machine({.text = R"({"issue_width": 1, "units": {"u": 1}, "classes":
      {"add": "u", "mul": {"unit": "u", "latency": 3, "occupancy": 2}}})"});
}

}  // namespace

TEST_CASE("a block's fields have their defaults") {
  const Block block =
      parse_block({.text = R"({"edges": [[0, 1], [0, 1, 2.0]], "meta": [1], "instructions":
                   [{"class": "a", "latency": 3.0}, {"class": "b", "exit": null}]})",
                   .file = "in/lib.z.jsonl.gz",
                   .position = 4});
  CHECK(block.name == "lib.z#4");
  CHECK(block.group == "lib.z");
  CHECK(block.frequency == 1);
  CHECK(block.edges == std::vector<Edge>{{0, 1, 3}, {0, 1, 2}});
  CHECK(block.instructions[1].latency == 1);
  CHECK_FALSE(block.instructions[1].exit);
}

TEST_CASE("a class's defaults fill in only what is not stated, also after conversion") {
  const Machine machine = machine_with_defaults();
  const Record original{.text =
                            R"({"instructions": [{"class": "MUL"}, {"class": "mul", "latency": 1},
                                    {"class": "add"}], "edges": [[0, 2], [1, 2]]})"};
  const std::string json = convert_block(original, Format::kJson);
  const std::string dot = convert_block(original, Format::kDot);
  const std::string written = block_to_json(parse_block(original, machine), machine);
  for (const Record& record : {original, {.text = json}, {Format::kDot, dot}, {.text = written}}) {
    const Block block = parse_block(record, machine);
    CHECK(block.edges == std::vector<Edge>{{0, 2, 3}, {1, 2, 1}});
    CHECK(block.instructions[1].occupancy == 2);
  }
}

TEST_CASE("any block survives JSON and DOT") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    Block block =
        seed % 2 == 0 ? random_case(seed, {.pin_chance = 0.5}).block : random_tree(seed).block;
    if (seed % 3 == 0)
      block = with_side_constraints({block, random_case(seed).machine}, seed, {true, true}).block;
    block.name = block.instructions[0].op = "a \"b\" \\ é\n} -> \\";
    block.group = "node";
    if (block.partial.cycles == Schedule(block.instructions.size())) block.partial.cycles.clear();
    block.frequency = seed % 3 == 0 ? 1.2345678901234567e20 : 1e-7;
    const std::string json = block_to_json(block);
    CHECK(block_to_json(parse_block({.text = json})) == json);
    CHECK(block_to_json(parse_block({Format::kDot, convert_block({.text = json}, Format::kDot)})) ==
          json);
  }
}

TEST_CASE("a bad field is named, with the cause") {
  CHECK(refusal_of_instruction(R"("latncy": 1)")
            .starts_with(
                "instruction 0: unknown field \"latncy\"; the fields are op, class, latency,"));
  CHECK(refusal_of_instruction(R"("class": "b")") ==
        "instruction 0: field \"class\" is given twice");
  CHECK(refusal_of_instruction(R"("latency": 2.5)") ==
        "instruction 0: \"latency\" must be a whole number, but is 2.5");
  CHECK(refusal_of_instruction(R"("latency": "2")") ==
        "instruction 0: \"latency\" must be a whole number, but is \"2\"");
  CHECK(refusal_of_instruction(R"("exit": true)") ==
        "instruction 0: \"exit\" must be a number, but is true");
  CHECK(refusal_of_json(R"({"instructions": [{}]})") ==
        "instruction 0: field \"class\" is missing");
  CHECK(refusal_of_json("{}") == "field \"instructions\" is missing");
  CHECK(refusal_of_json(R"({"blocks": []})") == "this is a function; `regions` forms its blocks");
  CHECK(refusal_of_json("3") == "the record must be an object, but is 3");
  CHECK(refusal_of_json(R"({"instructions": [{"class": "a"}], "edges": [[0]]})") ==
        "edge 0: it must be [from, to], [from, to, latency] or [from, to, least, most]");
  CHECK(refusal_of_json(R"({"instructions": [{"class": "a"}], "partial": {"cycles": [0]}})") ==
        "\"cycles\" must be null or a cycle, counted from 1, but is 0");
}

TEST_CASE("a number that is too large is refused, never wrapped") {
  CHECK(refusal_of_instruction(R"("latency": 4294967297)") ==
        "instruction 0: \"latency\" must be within its limit, but is 4294967297");
  CHECK(refusal_of_instruction(R"("latency": 1e30)") ==
        "instruction 0: \"latency\" must be within its limit, but is 1e+30");
  CHECK(refusal_of_instruction(R"("latency": 18446744073709551617)") == "a number is too large");
  CHECK(refusal_of_instruction(R"("exit": 1e999)") == "a number is too large");
}

TEST_CASE("broken JSON is located") {
  CHECK(refusal_of_json("{\"name\": \"x\",\n \"edges\": [1,]}")
            .starts_with("broken JSON at line 11, column 14: unexpected ']'"));
  CHECK(refusal_of_json("{\"name\": \"\xe9\"}") == "the text is not UTF-8");
  CHECK(refusal_of_json(std::string(100, '[') + std::string(100, ']')) ==
        "nesting is over the limit of 64 levels");
  CHECK(describe_fault({.text = R"({"name": "x", "instr)", .file = "f.jsonl", .line = 3},
                       "cause") == "f.jsonl:3: block \"x\": cause");
}

TEST_CASE("a machine survives being written and read") {
  for (const Machine& machine :
       {builtin_machines().front(), builtin_machines().back(), machine_with_defaults()}) {
    Machine named = machine;
    named.name += "\"";
    const std::string json = machine_to_json(named);
    const Machine copy = parse_machine({.text = json});
    CHECK(machine_to_json(copy) == json);
    CHECK(copy.classes.back().latency == machine.classes.back().latency);
    CHECK(copy.latencies.size() == machine.latencies.size());
  }
}

TEST_CASE("a bad machine file is refused with its place and the cause") {
  const ScratchFolder folder;
  const auto refusal = [&](const std::string& units, const std::string& rest) {
    const std::string path = folder.write(
        "m.json", fmt::format(R"({{"issue_width": 1, "units": {{{}}}, "classes": {{"a": "u"}}{})",
                              units, rest));
    const std::string message = refusal_of([&] { load_machine(path); });
    return message.substr(message.rfind('/') + 1);
  };
  CHECK(refusal(R"("u": 1)", "}") == "accepted");
  CHECK(refusal(R"("v": 1)", "}") == "m.json:1: class \"a\": unknown unit \"u\"; the units are v");
  CHECK(refusal(R"("u": 1, "u": 2)", "}") == "m.json:1: \"units\" has \"u\" twice");
  CHECK(refusal(R"("u": 1)", "}\n{}") ==
        "m.json:2: the file must hold one JSON object, but goes on after it");
  CHECK(refusal(R"("u": 1)", R"(, "latencies": {"lod": 2}})")
            .starts_with("m.json:1: unknown field \"lod\""));
}

TEST_CASE("results are matched by name, then by index or position") {
  const ScratchFolder folder;
  const auto cost = [](const std::optional<ResultLine>& line) {
    return line ? *line->result.cost : 0;
  };
  const ResultFile named(folder.write("a", R"(
      {"name": "b", "index": 7, "cost": 1} {"name": "a", "index": 2, "cost": 2}
      {"name": "a", "index": 0, "cost": 3} {"name": "a", "index": 0, "cost": 4})"),
                         "");
  CHECK(cost(named.find(1, "b")) == 1);
  CHECK(cost(named.find(2, "a")) == 2);
  CHECK(cost(named.find(0, "a")) == 4);
  CHECK(cost(named.find(7, "c")) == 0);
  CHECK_THROWS_AS((void)named.find(1, "a"), InputError);
  CHECK(cost(ResultFile(folder.write("b", R"({"cost": 1} {"cost": 2})"), "").find(1, "x")) == 2);
  const std::string mixed =
      folder.write("c", R"({"machine": "m", "cost": 1} {"machine": "n", "cost": 2})");
  CHECK(cost(ResultFile(mixed, "n").find(0, "x")) == 2);
  CHECK_THROWS_AS(ResultFile(mixed, "o"), InputError);
}

}  // namespace supersched::testing
