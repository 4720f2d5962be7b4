#include <doctest/doctest.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {

TEST_CASE("solve draws a lone block's schedule") {
  const Run run = Sandbox().run("supersched solve $INSTANCES/samples/example.json -m realistic-4");
  CHECK(run.status == 0);
  CHECK(run.err == "");
  CHECK(contains(run.out, "cycle  integer   complex  memory  branch\n"));
  CHECK(contains(run.out, "7                3 divw           4 blr 70%\n"));
  CHECK(contains(run.out, "cost 6.7, lower bound 6.7, optimal"));
}

TEST_CASE("solve sums up many blocks by group and by size") {
  const Run run = Sandbox().run(
      "supersched solve $INSTANCES/samples/{example.json,zlib.jsonl} -m ideal-4 --work-limit 10 | "
      "tr -s ' '");
  CHECK(contains(run.out, "\ndemo 1 1 "));
  CHECK(contains(run.out, "\nzlib 753 "));
  CHECK(contains(run.out, "\n1-10 361 "));
  CHECK(contains(run.out, "\nall 754 "));
}

TEST_CASE("solve, bound and verify agree on real blocks, whatever the jobs") {
  const Sandbox box;
  const std::string blocks = " $INSTANCES/samples/zlib.jsonl --machine realistic-2 --json";
  const Run one = box.run("supersched solve --work-limit 300 --jobs 1" + blocks + " | tee r.jsonl");
  std::vector<nlohmann::json> solved = one.lines();
  std::vector<nlohmann::json> again =
      box.run("supersched solve --work-limit 300 -j 3" + blocks).lines();
  const std::vector<nlohmann::json> bounds = box.run("supersched bound" + blocks).lines();
  const Run verified = box.run("supersched verify --results r.jsonl" + blocks);
  CHECK(verified.status == 0);
  const std::vector<nlohmann::json> verdicts = verified.lines();
  REQUIRE(solved.size() == 753);
  for (std::size_t k = 0; k < solved.size(); ++k) {
    CHECK(solved[k]["index"] == k);
    CHECK(verdicts.at(k)["cost"] == solved[k]["cost"]);
    CHECK(bounds.at(k)["lower_bound"] <= solved[k]["cost"]);
    solved[k].erase("seconds");
    again.at(k).erase("seconds");
    CHECK(solved[k] == again[k]);
  }
}

TEST_CASE("pins that cannot be kept are no error") {
  const Sandbox box;
  box.write(
      "b.json",
      R"({"instructions": [{"class": "integer"}, {"class": "integer"}], "partial": {"cycles": [1, 1]}})");
  const Run run = box.run(
      "supersched solve b.json -m ideal-1 --json -o r && supersched verify b.json -m ideal-1 -r r "
      ">&2");
  CHECK(run.status == 0);
  CHECK(run.lines().at(0)["status"] == "infeasible");
  CHECK(run.err == "0 valid, 0 invalid, 1 with no schedule for their pins\n");
}

TEST_CASE("verify names the broken rule, a false claim and a missing result") {
  const Sandbox box;
  const auto verdict = [&](const std::string& result) {
    box.write("r.jsonl", result);
    const Run run = box.run(
        "supersched verify $INSTANCES/samples/example.json -m realistic-4 -r r.jsonl --json");
    const nlohmann::json line = run.lines().at(0);
    CHECK(run.status == (line["valid"] ? 0 : 1));
    return line.value("message", "valid");
  };
  CHECK(verdict(R"({"cycles": [1, 4, 6, 7, 7]})") == "valid");
  CHECK(verdict(R"({"cycles": [1, 3, 6, 7, 7]})").starts_with("latency: edge 0 -> 1"));
  CHECK(verdict(R"({"cycles": [1, 4, 6, 7, 7], "cost": 6})") ==
        "cost: the schedule costs 6.7, not 6");
  CHECK(verdict(R"({"cycles": [1, 4, 6, 7, 7], "lower_bound": 7})").starts_with("lower bound:"));
  CHECK(verdict(R"({"status": "infeasible"})") == "missing: its result has no cycles");
  CHECK(verdict(R"({"name": "other", "cycles": [1, 4, 6, 7, 7]})").starts_with("missing:"));
}

TEST_CASE("an exit policy replaces the weights, and the log goes to standard error") {
  const Run run = Sandbox().run(
      "supersched solve $INSTANCES/samples/example.json -m realistic-4 --exit-policy 50 --verbose "
      "--json");
  CHECK(run.lines().at(0)["cost"] == 6.5);
  CHECK(contains(run.err, "example: optimal"));
}

TEST_CASE("a wrong call gets one line and status 2") {
  const Sandbox box;
  const std::string solve = "solve $INSTANCES/samples/example.json -m ideal-1 ";
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "a command is needed"},
           {"sovle", "unknown command \"sovle\"; the commands are "},
           {"solve x.json", "--machine is required"},
           {"solve x.json -m ideal-1", "x.json: No such file"},
           {"solve . -m ideal-1", "the folder has no"},
           {"solve - -m ideal-3", "realistic-1, realistic-2"},
           {solve + "--fast", "--fast"},
           {solve + "--jobs 0", "--jobs must be at least 1"},
           {solve + "--time-limit nan", "--time-limit must be a number"},
           {solve + "--time-limit 1,5", "--time-limit must be a number"},
           {solve + "--work-limit -1", "--work-limit must be at least 0"},
           {solve + "--exit-policy 100", "--exit-policy must be at most"},
           {solve + "-m ideal-2", "--machine: At Most 1"},
           {solve + "--without luck", "--without must be one of"},
           {solve + "--shard 3/2", "--shard must be K/N"},
           {solve + "--resume", "--resume needs"},
           {solve + "--output no/r.jsonl", "no/r.jsonl: its folder does not exist"}}) {
    const Run run = box.run("supersched " + arguments);
    INFO(arguments, ": ", run.err);
    CHECK(run.status == 2);
    CHECK(contains(run.err, cause));
    CHECK(std::ranges::count(run.err, '\n') == 1);
    CHECK(run.out == "");
  }
}

TEST_CASE("help, version and completion") {
  const Sandbox box;
  CHECK(box.run("supersched --version").out.starts_with("supersched 0."));
  CHECK(contains(box.run("supersched --help").out, "  verify "));
  CHECK(contains(box.run("supersched solve --help").out, "Examples:\n  # "));
  CHECK(box.run(R"(source <(supersched --bash-completion)
                   offer() { COMP_WORDS=(supersched "$@"); COMP_CWORD=$#
                             _supersched supersched "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"; }
                   offer so; offer solve --ti; offer solve f --machine ideal-6; offer solve f)")
            .out == "solve\n--time-limit\nideal-6\n\n");
}

TEST_CASE("a progress bar shows on a terminal") {
  const Run run = Sandbox().run(
      "script -qec '(cat $INSTANCES/samples/example.json; until grep -q blocks seen; do sleep 0.1; "
      "done)"
      " | supersched solve - -m ideal-1' --flush seen");
  CHECK(contains(run.out, " 1 blocks\r\x1b[K"));
}

}  // namespace supersched::testing
