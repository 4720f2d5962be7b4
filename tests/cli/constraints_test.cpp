// Registers, options and greatest delays, as a user meets them.
#include <doctest/doctest.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

constexpr const char* kTwoLoads = R"({"instructions": [{"class": "load"}, {"class": "load"},
    {"class": "add"}, {"class": "branch", "exit": 1}], "edges": [[0, 2, 3], [1, 2, 3, 4]],
    "values": [{"file": "int", "uses": [0, 1]}, {"file": "int", "def": 0, "uses": [2]},
               {"file": "int", "def": 1, "uses": [2]}, {"file": "int", "def": 2, "live_out": true}]})";
constexpr const char* kTwoSlots = R"({"name": "vliw", "issue_width": 2,
    "units": {"left": 1, "right": 1, "bus": 1}, "registers": {"int": 2},
    "classes": {"load": {"options": [{"left": 1, "bus": 2}, {"right": 1, "bus": 2}]},
                "add": {"options": [{"left": 1}, {"right": 1}]}, "branch": "right"}})";

struct ConstrainedBox : Sandbox {
  ConstrainedBox() {
    write("b.json", kTwoLoads);
    write("m.json", kTwoSlots);
  }

  [[nodiscard]] std::string verdict(const std::string& result) const {
    write("r.json", result);
    return run("supersched verify b.json -m m.json -r r.json --json")
        .lines()
        .at(0)
        .value("message", "");
  }

  /// Solves with one of the two files edited, and gives the message.
  [[nodiscard]] std::string refusal(const std::string& edit) const {
    const Run refused = run("sed '" + edit + "' b.json > b2.json; sed '" + edit +
                            "' m.json > m2.json; supersched solve b2.json -m m2.json");
    CHECK(refused.status != 0);
    CHECK(std::ranges::count(refused.err, '\n') == 1);
    return refused.err;
  }
};

}  // namespace

TEST_CASE("every command takes a block with values and a greatest delay, on a VLIW") {
  const ConstrainedBox box;
  const nlohmann::json result =
      box.run("supersched solve b.json -m m.json --json -o s").lines().at(0);
  CHECK(result["status"] == "optimal");
  CHECK(result["cost"] == 6);
  CHECK(result["options"][2] == 0);
  CHECK(result["pressure"] == nlohmann::json{{"int", 2}});
  CHECK(box.run("supersched verify b.json -m m.json -r s").status == 0);
  CHECK(box.run("supersched bound b.json -m m.json --json").lines().at(0)["lower_bound"] == 6);
  CHECK(box.run("supersched label b.json -m m.json --json").lines().at(0)["cost"] == 6);
  CHECK(contains(box.run("supersched solve b.json -m m.json").out, "peak pressure in int: 2\n"));
  CHECK(contains(box.run("supersched show b.json").out, "1->2 [label=\"3..4\"]"));
  CHECK(contains(box.run("supersched show b.json -m m.json --svg -").out, ">bus<"));
  CHECK(contains(box.run("supersched compare b.json -m m.json --heuristic pressure --csv").out,
                 "pressure,vliw,pressure,int max,2"));
  const std::string through_dot = "supersched convert b.json --to dot | supersched ";
  CHECK(box.run(through_dot + "solve - -m m.json --json").lines().at(0)["pressure"] ==
        result["pressure"]);
  CHECK(contains(box.run(through_dot + "convert -").out, "[1,2,3,4]"));
  // A saved line is for those values and those registers.
  CHECK(box.run("sed -i 's/\"int\": 2/\"int\": 3/' m.json; supersched solve b.json -m m.json -o s "
                "--resume")
            .status == 2);
}

TEST_CASE("with too few registers the solver says infeasible, and a heuristic unknown") {
  const ConstrainedBox box;
  const std::vector<nlohmann::json> lines = box.run(R"(sed -i 's/"int": 2/"int": 1/' m.json
      supersched solve b.json -m m.json --json -o s
      supersched schedule b.json -m m.json --json --heuristic pressure
      supersched verify b.json -m m.json --json -r s)")
                                                .lines();
  CHECK(lines.at(0)["status"] == "infeasible");
  CHECK(lines.at(1)["status"] == "unknown");
  CHECK(lines.at(2)["valid"] == true);
}

TEST_CASE("a trade-off is printed, saved and taken up again") {
  const Sandbox box;
  const std::string solve =
      "supersched solve $INSTANCES/samples/registers.json -m realistic-4 --tradeoff int -o s";
  CHECK(box.run(solve + " --json").lines().at(0)["tradeoff"] == nlohmann::json::parse(R"(
      [{"registers": 2, "cost": 12}, {"registers": 3, "cost": 9}, {"registers": 4, "cost": 8}])"));
  CHECK(contains(box.run(solve + " --resume | tr -s ' '").out, "\n 3 9.0000 9.0000\n"));
}

TEST_CASE("verify names the broken side constraint") {
  const ConstrainedBox box;
  CHECK(box.verdict(R"({"cycles": [1, 3, 6, 6]})") == "");
  CHECK(box.verdict(R"({"cycles": [1, 3, 6, 6], "options": [1, 0, 0, 0]})") == "");
  CHECK(box.verdict(R"({"cycles": [1, 3, 6, 6], "options": [0, 0, 1, 0]})") ==
        "unit: more than 1 hold unit \"right\" in cycle 6");
  CHECK(box.verdict(R"({"cycles": [1, 3, 6, 6], "options": [0, 2, 0, 0]})") ==
        "options: instruction 1 has no option 2");
  CHECK(contains(box.verdict(R"({"cycles": [1, 2, 5, 5]})"), "\"bus\" in cycle 2"));
  CHECK(box.verdict(R"({"cycles": [3, 1, 6, 6]})")
            .starts_with("greatest delay: edge 1 -> 2 allows 4"));
  CHECK(
      box.verdict(R"({"cycles": [1, 3, 6, 6], "pressure": {"int": 1}})").starts_with("pressure:"));
  CHECK(box.run(R"(sed -i 's/"int": 2/"int": 1/' m.json)").status == 0);
  CHECK(box.verdict(R"({"cycles": [1, 3, 6, 6]})") ==
        "registers: 2 values of file \"int\" are live in cycle 1, but it has 1");
}

TEST_CASE("a bad value, delay, option or limit gets one line that names the cause") {
  const ConstrainedBox box;
  for (const auto& [edit, cause] : std::initializer_list<std::pair<std::string, std::string>>{
           {"s/3, 4]/3, 2]/", "edge 1: its greatest delay is 2, but must be from 3"},
           {R"(s/"def": 2/"def": 4/)", "value 3: index out of range: its def is 4"},
           {R"(s/"live_out": true/"uses": [0]/)", "a value's uses follow its def"},
           {"s/live_out/liveout/", "value 3: unknown field \"liveout\""},
           {R"(s/"int": 2/"int": -1/)", "the number of \"int\" registers is -1"},
           {R"(s/{"right": 1}/{"rihgt": 1}/)", "class \"add\": option 1: unknown unit \"rihgt\""},
           {R"(s/{"right": 1}/{}/)", "class \"add\": option 1 names no unit"},
           {R"(s/{"right": 1}/{"right": 0}/)", "option 1: its hold on \"right\" is 0"},
           {R"(s/"add": {/&"unit": "left", /)", "it has both a unit and options"}}) {
    const std::string message = box.refusal(edit);
    INFO(message);
    CHECK(contains(message, cause));
  }
}

TEST_CASE("a pipeline refuses side constraints, and a forking treegion a choice of units") {
  const ConstrainedBox box;
  box.write("p.json", R"({"in_order": true, "issue_width": 1, "units": {"u": 1}, "classes":
      {"load": {"uses": {"u": 1}}, "add": {"uses": {"u": 1}}, "branch": {"uses": {"u": 1}}}})");
  CHECK(contains(box.run("supersched solve b.json -m p.json").err,
                 "an edge has a greatest delay, which an in-order machine cannot keep"));
  const std::string without_delay =
      "sed 's/3, 4]/3]/' b.json | supersched solve - -m p.json --json";
  CHECK(box.run(without_delay).lines().at(0)["pressure"]["int"] == 2);
  CHECK(contains(box.run(without_delay + " --tradeoff int").err, "cannot limit its registers"));
  box.write("t.json", R"({"instructions": [{"class": "add", "exit": 0},
      {"class": "add", "exit": 1, "node": 1}, {"class": "add", "exit": 1, "node": 2}],
      "nodes": [{"end": 0}, {"parent": 0, "end": 1}, {"parent": 0, "end": 2}]})");
  CHECK(contains(box.run("supersched solve t.json -m m.json").err, "a treegion that forks cannot"));
}

}  // namespace supersched::testing
