#include <doctest/doctest.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

constexpr std::string_view kForkingFunction = R"({"name": "f", "group": "<b>demo", "blocks": [
  {"count": 100, "successors": [[1, 0.75], [2, 0.25]], "instructions": [
    {"op": "ld", "class": "memory", "kind": "load", "defs": ["c"], "uses": ["p"]},
    {"op": "bcc", "class": "branch", "uses": ["c"]}]},
  {"count": 75, "instructions": [
    {"op": "ld", "class": "memory", "kind": "load", "defs": ["x"], "uses": ["q"]},
    {"op": "ret", "class": "branch", "uses": ["x"]}]},
  {"count": 25, "instructions": [
    {"op": "ld", "class": "memory", "kind": "load", "defs": ["y"], "uses": ["p"]},
    {"op": "ret", "class": "branch", "uses": ["y"]}]}]})";

}  // namespace

TEST_CASE("the other commands take regions as they are") {
  const Sandbox box;
  for (const std::string kind :
       {"basic-block", "linear", "superblock", "treegion", "dominator-path"}) {
    const Run run = box.run(
        "set -e; m='--machine eight-cons'\n"
        "supersched regions $INSTANCES/functions/kissfft.jsonl.zst $m --kind " +
        kind +
        " >b.jsonl\n"
        "supersched solve b.jsonl $m --work-limit 1000 --json >r.jsonl\n"
        "supersched verify b.jsonl $m --results r.jsonl\n"
        "supersched schedule b.jsonl $m --heuristic treegion\n"
        "supersched bound b.jsonl $m\n"
        "supersched compare b.jsonl $m --work-limit 1000 --heuristic dhasy treegion");
    INFO(kind, run.err);
    CHECK(run.status == 0);
  }
}

TEST_CASE("speculating loads is the machine's default, or the user's word") {
  const Sandbox box;
  box.write("f.json", kForkingFunction);
  const auto cost = [&](const std::string& machine, const std::string& option) {
    const std::string on = " --machine " + machine;
    return box
        .run("supersched regions f.json --kind treegion " + option + on +
             " | supersched solve - --json" + on)
        .lines()
        .at(0)["cost"];
  };
  CHECK(cost("eight-aggr", "") == 3);
  CHECK(cost("eight-cons", "") == 3.25);
  CHECK(cost("eight-aggr", "--no-speculate-loads") == 6);
  CHECK(cost("realistic-6", "") == 4);
  CHECK(cost("realistic-6", "--speculate-loads") == 2.25);
}

TEST_CASE("--schedule prints functions that can be read again") {
  const Sandbox box;
  box.write("f.json", kForkingFunction);
  const std::string regions = "supersched regions --kind treegion --machine eight-aggr ";
  const nlohmann::json blocks =
      box.run(regions + "f.json --schedule | tee g.json").lines().at(0)["blocks"];
  CHECK(blocks[0]["instructions"].size() == 4);
  CHECK(blocks[1]["instructions"][0]["cycle"] == 3);
  CHECK(box.run(regions + "g.json").status == 0);
}

TEST_CASE("a function whose region does not fit the machine's registers is not scheduled") {
  const Sandbox box;
  box.write("f.json", kForkingFunction);
  const auto schedule = [&](const std::string& registers) {
    box.write("m.json", R"({"issue_width": 2, "units": {"any": 2},
        "classes": {"memory": "any", "branch": "any"}, "registers": {"int": )" +
                            registers + "}}");
    return box.run("supersched regions f.json --kind linear --machine m.json --schedule");
  };
  CHECK(schedule("3").lines().size() == 1);
  const Run refused = schedule("2");
  CHECK(refused.out.empty());
  CHECK(contains(refused.err, "block 0: no schedule"));
}

TEST_CASE("the regions report counts useful instructions per cycle") {
  const Sandbox box;
  box.write("f.json", kForkingFunction);
  const Run run =
      box.run("supersched regions f.json --machine eight-aggr --report --csv --html p.html");
  // Four instructions on each path: in 3 + 3 cycles as basic blocks, and in 3 as a tree.
  CHECK(contains(run.out, "harmonic mean,basic-block,0.666666"));
  CHECK(contains(run.out, "harmonic mean,treegion optimal,1.333333"));
  CHECK(contains(box.read("p.html"), "demo"));
  CHECK_FALSE(contains(box.read("p.html"), "<b>demo"));
}

TEST_CASE("a malformed function is named with its block, and the others are still formed") {
  const Sandbox box;
  box.write("f.jsonl", R"({"name": "bad", "blocks": [{"count": 1, "successors": [[4, 1]]}]}
{"name": "good", "blocks": [{"count": 1}]})");
  const Run run = box.run("supersched regions f.jsonl --kind linear --machine eight-cons");
  CHECK(run.status == 1);
  CHECK(contains(run.err, R"(function "bad": block 0: successor 4 does not exist)"));
  CHECK(run.lines().at(0)["name"] == "good:bb0");
  CHECK(box.run("supersched regions f.jsonl --machine eight-cons").status == 2);
}

}  // namespace supersched::testing
