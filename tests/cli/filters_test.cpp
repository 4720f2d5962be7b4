// --name and --min-frequency, alone and with all that a batch can do.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

/// Block k of b.jsonl runs k times, and is called f/postK if 3 divides k, and else f/preK. So
/// `batch` keeps blocks 6, 9, 12, 15 and 18. `same` compares results but for their times.
Run run_filtered(const Sandbox& box, const std::string& script) {
  return box.run(R"sh(
      [[ -e b.jsonl ]] || for k in {0..19}; do
        echo '{"name":"f/'$( ((k % 3)) && echo pre || echo post)$k'","frequency":'$k',
          "instructions":[{"class":"integer"},{"class":"memory","latency":3},
          {"class":"branch","exit":1}],"edges":[[1,2]]}' | tr -d '\n'; echo
      done > b.jsonl
      set -f; filters='--name */post* --min-frequency 6'
      batch="supersched solve b.jsonl -m ideal-1 $filters"
      same() { cmp <(sed 's/"seconds":[^,]*//' $1) <(sed 's/"seconds":[^,]*//' $2) && echo same; }
      )sh" + script);
}

std::vector<int> indices_in(const Run& run) {
  std::vector<int> indices;
  for (const nlohmann::json& line : run.lines()) indices.push_back(line.at("index"));
  return indices;
}

}  // namespace

TEST_CASE("every command that reads blocks takes the filters, and an index stays the input's") {
  const Sandbox box;
  REQUIRE(run_filtered(box, "supersched solve b.jsonl -m ideal-1 -o all").status == 0);
  for (const std::string command :
       {"solve", "bound", "label", "schedule --heuristic dhasy", "verify --results all"}) {
    INFO(command);
    const Run run =
        run_filtered(box, "supersched " + command + " $filters b.jsonl -m ideal-1 --json");
    CHECK(run.status == 0);
    CHECK(indices_in(run) == std::vector{6, 9, 12, 15, 18});
  }
  for (const std::string command : {"compare", "study"}) {
    const std::string call = fmt::format(
        "supersched {0} b.jsonl -m ideal-1 $filters -o {0} >/dev/null; cat {0}", command);
    CHECK(indices_in(run_filtered(box, call)) == std::vector{6, 9, 12, 15, 18});
  }
  CHECK(run_filtered(box, "supersched convert b.jsonl $filters").lines().size() == 5);
  CHECK(contains(run_filtered(box, "supersched tune b.jsonl -m ideal-1 $filters -o p.json").out,
                 "learned from 5 blocks"));
  CHECK(contains(run_filtered(box, "supersched show b.jsonl --name *post* --min-frequency 16").out,
                 "f/post18"));
  CHECK(contains(run_filtered(box, "supersched show b.jsonl $filters").err, "blocks 6 and 9"));
}

TEST_CASE_FIXTURE(Sandbox, "a name is matched whole, as it is or as a pattern, in JSON and DOT") {
  const std::string rest = R"("instructions": [{"class": "integer"}]})"
                           "\n";
  write("b.jsonl", R"({"name": "a0", "frequency": 2, )" + rest + R"({"name": "a[0]", )" + rest +
                       R"({"frequency": 0.5, )" + rest + R"({"name": "ba0", )" + rest);
  REQUIRE(run("supersched convert b.jsonl --to dot > b.dot").status == 0);
  for (const std::string file : {"b.jsonl", "b.dot"}) {
    INFO(file);
    const auto kept = [&](const std::string& filters) {
      return indices_in(
          run(fmt::format("supersched bound -m ideal-1 --json {} {}", file, filters)));
    };
    CHECK(kept("--name a0") == std::vector{0});
    CHECK(kept("--name 'a[0]'") == std::vector{0, 1});
    CHECK(kept("--name '?a0' --name 'b#2'") == std::vector{2, 3});
    CHECK(kept("--min-frequency 1") == std::vector{0, 1, 3});
    CHECK(kept("--min-frequency 1.5") == std::vector{0});
    CHECK(contains(run("supersched show --name 'a[0]' " + file).out, "a[0]"));
  }
}

TEST_CASE("the one block that the filters keep is drawn") {
  CHECK(run_filtered(Sandbox(), "supersched solve b.jsonl -m ideal-1 --name f/pre7")
            .out.starts_with("f/pre7 on ideal-1\n"));
}

TEST_CASE("filters that keep nothing say so") {
  const Sandbox box;
  const Run solved = run_filtered(box, "supersched solve b.jsonl -m ideal-1 --name post");
  CHECK(solved.status == 0);
  CHECK(contains(solved.err, "none of the 20 blocks passes the filters"));
  CHECK(run_filtered(box, "supersched compare b.jsonl -m ideal-1 --name post").status == 1);
}

TEST_CASE("a fault that hides a block's name or frequency is reported, and no other") {
  const Run run = run_filtered(Sandbox(), R"(
      sed -i '2s/class/clas/; 3s/frequency/frequncy/; 4s/:3,/:-3,/; 5s/}$/,}/' b.jsonl
      $batch --json)");
  CHECK(run.status == 1);
  CHECK(indices_in(run) == std::vector{2, 3, 4, 6, 9, 12, 15, 18});
}

TEST_CASE("shards divide the blocks that are kept, and merge to the results of one run") {
  const Sandbox box;
  CHECK(run_filtered(box, R"(
      $batch -o clean >/dev/null; for k in 1 2 3; do $batch --shard $k/3 -o part$k >/dev/null; done
      supersched merge part3 part1 part2 > r && same clean r
      $batch -o r --resume >/dev/null && same clean r)")
            .out == "same\nsame\n");
  CHECK(indices_in(box.run("cat part2")) == std::vector{9, 18});
  CHECK(indices_in(
            run_filtered(box, "sed -i 1d part2; $batch --shard 2/3 -o part2 --resume --json")) ==
        std::vector{9, 18});

  const Run lacking = box.run("supersched merge part1 part2");
  CHECK(lacking.status == 1);
  CHECK(contains(lacking.err, "1 results are missing, the first at index 10 or later"));
  for (const auto& [other, cause] : std::vector<std::pair<std::string, std::string>>{
           {"${batch/y 6/y 5}", "the options differ"},
           {"sed '7s/memory/float/' b.jsonl > c.jsonl; ${batch/b.jsonl/c.jsonl}",
            "different inputs"},
           {"sed '8s/pre/post/' b.jsonl > c.jsonl; ${batch/b.jsonl/c.jsonl}", "different"}}) {
    const Run run = run_filtered(
        box, other + " --shard 2/3 --json > other; supersched merge part1 other part3 >/dev/null");
    INFO(other, ": ", run.err);
    CHECK(run.status == 2);
    CHECK(contains(run.err, cause));
  }
}

TEST_CASE("resuming notices other filters, or other blocks under them, and changes nothing") {
  const Sandbox box;
  REQUIRE(run_filtered(box, "$batch -o r; sed -i 1d r").status == 0);
  const std::string saved = box.read("r");
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"supersched solve b.jsonl -m ideal-1", "--name or --min-frequency differs"},
           {"$batch --name f/pre7", "--name or --min-frequency differs"},
           {"sed 8s/pre/post/ b.jsonl > c.jsonl; ${batch/b.jsonl/c.jsonl}", "keep other blocks"},
           {"sed 13s/post/pre/ b.jsonl > c.jsonl; ${batch/b.jsonl/c.jsonl}", "keep other blocks"},
           {"sed 19s/post/pre/ b.jsonl > c.jsonl; ${batch/b.jsonl/c.jsonl}",
            "leave that block out"}}) {
    const Run run = run_filtered(box, command + " -o r --resume");
    INFO(command, ": ", run.err);
    CHECK(run.status == 2);
    CHECK(contains(run.err, cause));
    CHECK(box.read("r") == saved);
  }
  CHECK(indices_in(run_filtered(box, "$batch -o r --resume --json --total-time 5")) ==
        std::vector{6, 9, 12, 15, 18});
}

TEST_CASE("results that were saved under one filter serve under another") {
  const Run run = run_filtered(Sandbox(), R"(
      $batch -o r >/dev/null; supersched compare b.jsonl -m ideal-1 --name f/post9 --solved r)");
  CHECK(contains(run.out, "(from --solved)"));
}

}  // namespace supersched::testing
