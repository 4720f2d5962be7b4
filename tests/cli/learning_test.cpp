#include <sstream>

#include <doctest/doctest.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

/// Two groups of real blocks, small enough to learn from in a moment.
void write_two_groups(const Sandbox& box) {
  const Run made = box.run(
      "awk 'length < 1500' $INSTANCES/samples/zlib.jsonl > small.jsonl; "
      "(head -n 150 small.jsonl; tail -n 80 small.jsonl | sed "
      "'s/\"group\":\"zlib\"/\"group\":\"other\"/') "
      "> blocks.jsonl");
  REQUIRE(made.status == 0);
}

std::vector<std::vector<std::string>> csv_rows(const std::string& text) {
  std::vector<std::vector<std::string>> rows;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line, '\r') && lines.get() == '\n';) {
    std::istringstream fields(line);
    rows.emplace_back();
    for (std::string field; std::getline(fields, field, ',');) rows.back().push_back(field);
  }
  return rows;
}

/// The load must go first: the addition would delay it, and with it the exit.
constexpr std::string_view kTwoChoices = R"({"name": "=two", "instructions": [
  {"class": "integer"}, {"class": "memory", "latency": 3}, {"class": "branch", "exit": 1}],
  "edges": [[1, 2]]})";

}  // namespace

TEST_CASE("label prints each step, with regrets") {
  const Sandbox box;
  box.write("b.json", kTwoChoices);
  const Run run = box.run("supersched label b.json -m ideal-1 --json --regret");
  const nlohmann::json line = run.lines().at(0);
  CHECK(line["status"] == "optimal");
  CHECK(line["cost"] == 4);
  CHECK(line["steps"].size() == 3);
  CHECK(line["steps"][0] ==
        nlohmann::json::parse(R"({"cycle": 1, "optimal": [1], "non_optimal": [0],
    "unknown": [], "wait": "non_optimal", "chosen": 1, "regret": [1], "wait_regret": 1})"));
  CHECK(line["steps"][1]["wait"] == "optimal");
  CHECK(contains(box.run("supersched label b.json -m ideal-1 --regret").out, "0(+1)"));

  const nlohmann::json followed =
      box.run("supersched label b.json -m ideal-1 --json --follow source-order --steps 2")
          .lines()
          .at(0);
  CHECK(followed["steps"].size() == 2);
  CHECK(followed["steps"][0]["chosen"] == 0);
  CHECK(followed["steps"][1]["optimal"] == std::vector{1});
  CHECK(box.run("supersched label b.json -m ideal-1 --follow dhasy --heuristic dhasy").status == 2);
}

TEST_CASE("label writes rows and pairs with the features") {
  const Sandbox box;
  box.write("b.json", kTwoChoices);
  REQUIRE(box.run("supersched label b.json -m ideal-1 --rows r.csv --pairs p.csv").status == 0);
  const auto column = [&](const std::string& file, const std::string& name) {
    const auto rows = csv_rows(box.read(file));
    const auto place = std::ranges::find(rows.at(0), name) - rows[0].begin();
    std::string values;
    for (const auto& row : std::span(rows).subspan(1)) {
      CHECK(row.size() == rows[0].size());
      values += row.at(place) + " ";
    }
    return values;
  };
  CHECK(column("r.csv", "instruction") == "1 0 0 2 ");
  CHECK(column("r.csv", "label") == "1 0 1 1 ");
  CHECK(column("r.csv", "critical_path") == "3 0 0 0 ");
  CHECK(column("p.csv", "block") == "'=two '=two ");
  CHECK(column("p.csv", "label") == "1 0 ");
  CHECK(column("p.csv", "critical_path") == "1 -1 ");
  CHECK(column("p.csv", "block_instructions") == "3 3 ");
  CHECK(column("r.csv", "execution_time") == "1 1 1 1 ");
  CHECK(column("p.csv", "execution_time") == "0 0 ");
  CHECK(column("r.csv", "serializing") == "0 0 0 0 ");
  CHECK(box.run("supersched label b.json -m ideal-1 --rows b.json").status == 2);
  CHECK(box.read("b.json") == kTwoChoices);
}

TEST_CASE("a resumed label run writes the same rows") {
  const Sandbox box;
  write_two_groups(box);
  const Run run = box.run(
      "set -e; label='supersched label blocks.jsonl -m realistic-2 --work-limit 9999 --regret "
      "--steps 3 --output saved.jsonl'; $label --rows a.csv; $label --resume --rows b.csv; cmp "
      "a.csv b.csv");
  CHECK(run.status == 0);
  CHECK(csv_rows(box.read("b.csv")).size() > 690);
}

TEST_CASE("train and tune give the same file whatever the jobs, and schedule takes it") {
  const Sandbox box;
  write_two_groups(box);
  for (const auto& [command, printed] : std::initializer_list<std::pair<std::string, std::string>>{
           {"train --max-features 3 --beam-width 3 --cpp tree.hpp", ": i goes first\n"},
           {"train --model network --rounds 2", "accuracy %"},
           {"tune --population 10 --generations 10", "edges from it that have a greatest delay"}}) {
    const std::string learn =
        "supersched " + command + " blocks.jsonl -m realistic-2 --max-blocks 200 ";
    INFO(learn);
    const Run run = box.run(learn + "--jobs 1 -o a.json");
    CHECK(run.err == "");
    CHECK(contains(run.out, printed));
    CHECK(contains(run.out, "a sample of 200 of 230 blocks"));
    CHECK(box.run(learn + "--jobs 3 -o b.json").status == 0);
    CHECK(box.read("a.json") == box.read("b.json"));
    const Run used =
        box.run("supersched schedule blocks.jsonl -m realistic-4 --heuristic a.json --json");
    CHECK(used.status == 0);
    CHECK(used.lines().size() == 230);
  }
  CHECK(box.run("c++ -fsyntax-only -Wall -Werror -x c++ tree.hpp").status == 0);
}

TEST_CASE("files may follow an option that takes several values") {
  const Sandbox box;
  write_two_groups(box);
  box.write("two.json", kTwoChoices);
  box.write("cpu.json", R"({"name": "cpu", "issue_width": 1, "units": {"all": 1}, "classes":
    {"integer": "all", "complex": "all", "memory": "all", "float": "all", "branch": "all"}})");
  const auto output = [&](const std::string& call) {
    const Run run = box.run("supersched " + call);
    INFO(call, ": ", run.err);
    CHECK(run.status == 0);
    return run.out;
  };
  const std::string tune = "tune --population 2 --generations 0 -o t.json ";
  const std::string expected =
      output(tune + "two.json blocks.jsonl -m ideal-2 cpu.json --leave-out zlib");
  CHECK(contains(expected, "81 blocks of other, two on ideal-2, cpu"));
  for (const std::string order :
       {"--leave-out zlib -m ideal-2 cpu.json two.json blocks.jsonl",
        "-m ideal-2 cpu.json two.json --leave-out zlib blocks.jsonl",
        "--machine=ideal-2,cpu.json two.json --leave-out zlib - < blocks.jsonl"}) {
    CHECK(output(tune + order) == expected);
  }
  CHECK(output("show --svg - -m ideal-1 --heuristic dhasy t.json two.json") ==
        output("show --svg - two.json -m ideal-1 --heuristic dhasy t.json"));
  CHECK(contains(output("compare --json -m ideal-1 --heuristic t.json two.json"), "t.json"));
  CHECK(contains(box.run("supersched compare -m ideal-1 no.json").err, "no.json: No such file"));
  // Beside a plain FILE, a list keeps a word even if a file has that name.
  box.write("other", box.read("blocks.jsonl"));
  CHECK(contains(output(tune + "other two.json --leave-out zlib other -m ideal-1"),
                 "1 blocks of two"));
}

TEST_CASE("train refuses a wrong call before it writes anything") {
  const Sandbox box;
  write_two_groups(box);
  box.write("one.json", kTwoChoices);
  const auto refusal = [&](const std::string& arguments) {
    const Run run = box.run("supersched train " + arguments + " -m ideal-1");
    CHECK(run.status == 2);
    return run.err;
  };
  CHECK(contains(refusal("blocks.jsonl -o one.json"), "--overwrite"));
  CHECK(box.read("one.json") == kTwoChoices);
  CHECK(contains(refusal("blocks.jsonl -o t.json --leave-out lau"), "the groups are other, zlib"));
  CHECK(contains(refusal("blocks.jsonl -o t.json --validation lau"), "'lau'"));
  CHECK(contains(refusal("one.json -o t.json"), "give more blocks"));
  CHECK_FALSE(std::filesystem::exists(box.path("t.json")));
}

}  // namespace supersched::testing
