#include <doctest/doctest.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

/// b.jsonl has real blocks, `batch` solves them, and `same` compares results but for their times.
Run run_saving(const Sandbox& box, const std::string& script) {
  return box.run(R"(
      [[ -e b.jsonl ]] || head -200 $INSTANCES/samples/zlib.jsonl > b.jsonl
      batch='supersched solve b.jsonl --machine realistic-2 --work-limit 200'
      same() { cmp <(sed 's/"seconds":[^,]*//' $1) <(sed 's/"seconds":[^,]*//' $2) && echo same; }
      )" + script);
}

}  // namespace

TEST_CASE("a file that exists is never overwritten unasked") {
  const Sandbox box;
  for (const char* content : {"notes", "notes\n", "{\"name\": \"block\"}", "{\"index\":0}\n"}) {
    box.write("r", content);
    CHECK(run_saving(box, "$batch -o r").status == 2);
    CHECK(run_saving(box, "$batch -o r --resume").status == 2);
    CHECK(run_saving(box, "supersched merge /dev/null -o r").status == 2);
    CHECK(box.read("r") == content);
  }
  CHECK(run_saving(box, "$batch -o b.jsonl --overwrite").status == 2);
  const Run run = run_saving(box, "$batch -o r --overwrite --json");
  CHECK(run.status == 0);
  CHECK(box.read("r") == run.out);
}

TEST_CASE("resuming notices another block, machine or option, and changes nothing") {
  const Sandbox box;
  REQUIRE(run_saving(box, "$batch -o r; sed -i 1,5d r").status == 0);
  const std::string saved = box.read("r");
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"${batch/realistic/ideal}", "the machine or the options differ"},
           {"$batch --seed 2", "the machine or the options differ"},
           {"$batch --exit-policy 1", "the machine or the options differ"},
           {"${batch/solve/label}", "the machine or the options differ"},
           {"$batch --shard 1/2", "another --shard"},
           {"head -9 b.jsonl > c.jsonl; ${batch/b.jsonl/c.jsonl}", "the input is shorter"},
           {"sed '200s/\"frequency\":/&1/' b.jsonl > c.jsonl; ${batch/b.jsonl/c.jsonl}",
            "c.jsonl:200: block"}}) {
    const Run run = run_saving(box, command + " -o r --resume");
    INFO(command, ": ", run.err);
    CHECK(run.status == 2);
    CHECK(contains(run.err, cause));
    CHECK((box.read("r") == saved));
  }
}

TEST_CASE("a block that was in error runs once it is mended") {
  const Run run = run_saving(Sandbox(), R"(
      $batch -o clean >/dev/null; sed -i '7s/class/clas/' b.jsonl; $batch -o r >/dev/null; echo $?
      sed -i '7s/clas/class/' b.jsonl; $batch -o r --resume >/dev/null; echo $?; same clean r)");
  CHECK(run.out == "1\n0\nsame\n");
}

TEST_CASE("a larger limit improves only the open blocks") {
  const Sandbox box;
  const auto before = run_saving(box, "${batch/200/0} -o r --json").lines();
  const auto after = run_saving(box, "${batch/200/20000} -o r --json --resume").lines();
  CHECK((json_lines(box.read("r")) == after));
  int proved = 0;
  for (std::size_t k = 0; k < before.size(); ++k) {
    if (before[k]["status"] == "optimal") CHECK(before[k] == after.at(k));
    CHECK(after.at(k)["cost"] <= before[k]["cost"]);
    CHECK(after[k]["lower_bound"] >= before[k]["lower_bound"]);
    proved += before[k]["status"] != after[k]["status"] ? 1 : 0;
  }
  CHECK(proved > 0);
}

TEST_CASE("a full disk is reported, and the batch resumes after it") {
  const Run run = run_saving(Sandbox(), R"(
      $batch -o clean >/dev/null; (ulimit -f 20; $batch -o r >/dev/null; echo $?)
      head -n -1 r > kept; $batch -o r --resume >/dev/null; same clean r; grep -vxFf r kept
      $batch --json >/dev/full; echo $?)");
  CHECK(run.out == "1\nsame\n1\n");
  CHECK(contains(run.err, "cannot write r: File too large"));
  CHECK(contains(run.err, "cannot write the output: No space left on device"));
}

TEST_CASE("after any signal no worker is left, and resuming loses and repeats nothing") {
  for (const auto& [signal, status] : {std::pair("INT", "130"), {"TERM", "143"}, {"KILL", "137"}}) {
    const Run run = run_saving(Sandbox(), std::string("signal=") + signal + R"(
        $batch -o clean >/dev/null; mkfifo pipe
        ${batch/b.jsonl/-} -o r < pipe >/dev/null & parent=$!
        exec 3> pipe; head -100 b.jsonl >&3
        until (($(cat r | wc -l) == 100)); do sleep 0.01; done
        $batch -o r --resume 2>&1 | grep -c 'another batch'
        workers=$(pgrep -d, -P $parent); kill -$signal $parent; wait $parent; echo $?
        while ps -o state= -p $workers | grep -qv Z; do sleep 0.01; done
        cp r kept; $batch -o r --resume >/dev/null; same clean r; grep -vxFf r kept)");
    CHECK(run.out == std::string("1\n") + status + "\nsame\n");
  }
}

TEST_CASE("shards merge to the results of one run") {
  const Sandbox box;
  CHECK(run_saving(box, R"(
      $batch -o clean >/dev/null
      for k in 0 1 2 3; do $batch --shard $k/3 -o part$k >/dev/null; done
      supersched merge part3 part1 part2 > r; same clean r
      gzip part0; supersched merge part0.gz - part2 -o s < part1; same clean s)")
            .out == "same\nsame\n");
  CHECK(run_saving(box, "head -c -9 clean | supersched merge -").err ==
        "supersched: torn lines left out: 1\n");
  const Run partial = run_saving(box, "supersched merge part1 part3");
  CHECK(partial.status == 1);
  CHECK(contains(partial.err, "66 results are missing, the first at index 1"));
  CHECK(run_saving(box, "$batch --seed 2 --shard 2/3 -o other; supersched merge part1 other")
            .status == 2);
}

TEST_CASE("results that do not belong together are not merged") {
  const Sandbox box;
  REQUIRE(run_saving(box, R"(
      tac b.jsonl > other.jsonl; sed '101s/"frequency":/&1/' b.jsonl > edited.jsonl
      $batch --json > plain; $batch --shard 1/2 -o odd
      for input in other edited; do
        ${batch/b.jsonl/$input.jsonl} --json > $input.plain
        ${batch/b.jsonl/$input.jsonl} --shard 2/2 --json > $input.even
      done
      ${batch/b.jsonl/other.jsonl} --shard 1/3 -o other.third)")
              .status == 0);
  for (const auto& [files, cause] : std::vector<std::pair<std::string, std::string>>{
           {"plain other.plain", "plain and other.plain both have a result at index 0"},
           {"<(cat plain other.plain)", "both have a result at index 0"},
           {"odd other.plain", "other.plain:1: the command, the machine or the options differ"},
           {"odd other.third", "at index 0, for different blocks"},
           {"odd other.even", "odd and other.even are shards of different inputs"},
           {"odd edited.even", "different inputs, which differ at index 100"},
           {R"(<(tr "\n" "\r" < plain))", "each needs a line, ended by a line feed"},
           {"/dev/null", "the files hold no results"}}) {
    for (const char* output : {"", " -o merged"}) {
      const Run run = box.run("supersched merge " + files + output);
      INFO(files, ": ", run.err);
      CHECK(run.status == 2);
      CHECK(contains(run.err, cause));
      CHECK(run.out.empty());
      CHECK_FALSE(std::filesystem::exists(box.path("merged")));
    }
  }
  CHECK((box.run("supersched merge plain plain").out == box.read("plain")));
}

TEST_CASE("shards still merge after a block is mended in one of them") {
  const Run run = run_saving(Sandbox(), R"(
      $batch -o clean >/dev/null; sed -i '7s/class/clas/' b.jsonl
      for k in 1 2; do $batch --shard $k/2 -o part$k >/dev/null; done
      sed -i '7s/clas/class/' b.jsonl; $batch --shard 1/2 -o part1 --resume >/dev/null
      supersched merge part1 part2 -o r && same clean r)");
  CHECK(run.out == "same\n");
}

TEST_CASE("with no time at all, every block still gets a schedule") {
  const Run run = run_saving(Sandbox(), R"(
      supersched solve b.jsonl -m ideal-2 --total-time 0 -o r >/dev/null
      supersched verify b.jsonl -m ideal-2 -r r)");
  CHECK(run.out == "200 valid, 0 invalid\n");
}

}  // namespace supersched::testing
