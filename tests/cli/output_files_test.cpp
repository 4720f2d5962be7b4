#include <doctest/doctest.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

/// Inputs of every kind. In a command, $m is a machine and $out the output under test.
struct InputsSandbox : Sandbox {
  InputsSandbox() {
    REQUIRE(run(R"(
        mkdir g; cp $INSTANCES/samples/example.dot g/a.dot; sed s/example/other/ g/a.dot > g/b.dot
        head -5 $INSTANCES/samples/zlib.jsonl > b.ndjson; cp $INSTANCES/samples/dual-issue.json m
        echo '{"format": "supersched-heuristic", "polynomial": {}}' > h; echo '[50, 60]' > samples
        supersched solve b.ndjson -m m -o solved; echo 'my notes' > notes)")
                .status == 0);
  }

  /// Every file's name and checksum.
  [[nodiscard]] std::string listing() const {
    return run("find . -type f ! -name .out ! -name .err ! -name .command | sort | xargs cksum")
        .out;
  }

  void require_refused(const std::string& command, std::string_view cause) const {
    const std::string before = listing();
    const Run result = run(command);
    INFO(command, ": ", result.err);
    CHECK(result.status == 2);
    CHECK(contains(result.err, cause));
    CHECK(listing() == before);
  }
};

/// Each ends with an option that writes a file whole.
const std::vector<std::string> kWholeFileWriters{
    "supersched show b.ndjson --index 0 -m m --dot ",
    "supersched show b.ndjson --index 0 -m m --heuristic h --svg ",
    "supersched compare b.ndjson -m m --heuristic h --solved solved --html ",
    "supersched study b.ndjson -m m --trials 1 --branch-samples samples --html ",
    "supersched label b.ndjson -m m --follow h --rows ",
    "supersched label b.ndjson -m m --heuristic h --pairs ",
    "supersched tune b.ndjson -m m --population 2 --generations 1 -o ",
};

}  // namespace

TEST_CASE_FIXTURE(InputsSandbox, "no output replaces an input, by any name") {
  REQUIRE(run("ln b.ndjson hard; ln -s b.ndjson soft; ln -s . here").status == 0);
  std::vector<std::string> writers = kWholeFileWriters;
  for (const std::string command :
       {"solve", "label", "compare", "study", "schedule --heuristic h"}) {
    writers.push_back("supersched " + command + " b.ndjson -m m -o ");
  }
  for (const std::string& writer : writers) {
    for (const char* input : {"b.ndjson", "hard", "soft", "here/g/../b.ndjson", "m"}) {
      require_refused(writer + input + " --overwrite", "also reads it");
    }
  }
  for (const char* command : {
           "show g --index 0 --dot g/a.dot",
           "show - --dot g/a.dot < g/a.dot",
           "show /dev/stdin --dot g/a.dot < g/a.dot",
           "show g/a.dot -m m --heuristic dhasy,h --svg h",
           "solve - -m m -o b.ndjson < b.ndjson",
           "solve b.ndjson -m - -o m < m",
           "solve g -m m -o g/b.dot",
           "schedule g -m m --heuristic h -o h",
           "label g -m m --follow h --rows h",
           "compare b.ndjson -m m --solved solved -o solved",
           "compare b.ndjson -m ideal-1 m --html m",
           "compare b.ndjson -m m --results mine=solved --html solved",
           "study b.ndjson -m m --branch-samples samples -o samples",
           "merge solved -o solved",
       }) {
    require_refused(std::string("supersched ") + command + " --overwrite", "also reads it");
  }
  require_refused("supersched compare b.ndjson -m m --solved solved -o solved --resume",
                  "reads it");
  require_refused("supersched convert b.ndjson >> b.ndjson", "a file that this command reads");
}

TEST_CASE("every command with an option that names an output has the output rule") {
  // The rule is what gives a command --overwrite.
  const Run run = Sandbox().run(R"(
      for command in $(supersched --help | sed -n '/^Commands/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
        supersched $command --help > help
        grep -qE -- '-(output|html|svg|dot|rows|pairs|cpp) FILE' help || continue
        grep -q -- --overwrite help && echo ruled || echo "$command has no rule"
      done | sort -u)");
  CHECK(run.out == "ruled\n");
}

TEST_CASE_FIXTURE(InputsSandbox, "a wildcard after an output option destroys nothing") {
  require_refused("supersched show --dot g/*.dot", "give --overwrite");
  require_refused("supersched compare -m m --html g/*.dot", "give --overwrite");
  require_refused("supersched label g -m m --rows b.ndjson", "give --overwrite");
}

TEST_CASE_FIXTURE(InputsSandbox, "an output replaces its own kind, and others only on request") {
  for (const std::string& writer : kWholeFileWriters) {
    INFO(writer);
    write("out", "my notes");
    require_refused(writer + "out", "give --overwrite");
    CHECK(run(writer + "out --overwrite").status == 0);
    CHECK(run("echo stale >> out; " + writer + "out").status == 0);
    CHECK(read("out").size() > 100);
    CHECK_FALSE(contains(read("out"), "stale"));
  }
}

TEST_CASE_FIXTURE(InputsSandbox, "two outputs never share a file") {
  REQUIRE(run("ln -s new link").status == 0);
  for (const char* command :
       {"show g/a.dot -m m --dot new --svg ./new", "show g/a.dot -m m --dot - --svg -",
        "label g -m m --rows new --pairs link", "compare g -m m -o g/../new --html new"}) {
    require_refused(std::string("supersched ") + command, "need a file each");
  }
}

TEST_CASE_FIXTURE(InputsSandbox, "a failed write leaves the file that was there") {
  std::vector<std::string> writers = kWholeFileWriters;
  writers.emplace_back("supersched merge solved -o ");
  for (const std::string& writer : writers) {
    const std::string before = listing();
    for (const char* output : {"notes", "new"}) {
      const Run result =
          run("(ulimit -f 0; " + writer + output + " --overwrite; echo $?) 2>&1 | cat");
      INFO(writer, ": ", result.out);
      CHECK(result.out.ends_with("File too large\n1\n"));
    }
    CHECK(listing() == before);
  }
}

TEST_CASE_FIXTURE(InputsSandbox, "a signal leaves no part of a CSV file behind") {
  REQUIRE(run("mkfifo pipe answers").status == 0);
  const std::string before = listing();
  for (const std::string signal : {"INT", "TERM", "KILL"}) {
    const Run result = run(R"(
        supersched label - -m m --json --rows notes --pairs new --overwrite < pipe > answers &
        exec 3> pipe 4< answers; cat b.ndjson >&3; read -r <&4
        kill -)" + signal + " $!; wait $!");
    CHECK(result.status > 128);
    CHECK(listing() == before);
  }
}

TEST_CASE_FIXTURE(InputsSandbox, "an output keeps its links and permissions, and may be a stream") {
  const Run result = run(R"(
      draw='supersched show g/a.dot --dot'; $draw - > expected
      ln -s g/drawing link; $draw link; chmod 640 g/drawing; $draw link
      stat -c '%F %a' link g/drawing; cmp expected g/drawing
      $draw /dev/stdout | cmp expected; $draw >(cat) | cmp expected; $draw /dev/null
      (echo first; $draw /dev/stdout) > both; tail -n +2 both | cmp expected)");
  CHECK(result.out == "symbolic link 777\nregular file 640\n");
  CHECK(result.err == "");
}

TEST_CASE_FIXTURE(InputsSandbox, "results in an input folder are resumed, and not read as blocks") {
  const Run result = run(R"(
      for _ in 1 2; do supersched solve g -m m -o g/results.jsonl --resume --json; done)");
  CHECK(result.status == 0);
  CHECK(result.lines().size() == 4);
  CHECK(run("mkdir c; cp $INSTANCES/samples/zlib.jsonl c; supersched convert c > c/zz.jsonl; "
            "supersched convert c/zlib.jsonl | cmp - c/zz.jsonl")
            .status == 0);
}

}  // namespace supersched::testing
