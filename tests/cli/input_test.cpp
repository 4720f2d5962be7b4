#include <doctest/doctest.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {

TEST_CASE("every way to store blocks gives the plain file's results") {
  const Sandbox box;
  const auto results = [&](const std::string& command) {
    const Run run = box.run("set -o pipefail; " + command +
                            " -m realistic-4 --work-limit 10 --json | sed 's/\"seconds\":[^,]*//'");
    CHECK(run.err == "");
    return run.out;
  };
  const std::string plain =
      results("head -40 $INSTANCES/samples/zlib.jsonl > b.jsonl; supersched solve b.jsonl");
  REQUIRE(std::ranges::count(plain, '\n') == 40);
  for (const char* command : {
           "supersched solve - < b.jsonl",
           "gzip -k b.jsonl; supersched solve b.jsonl.gz",
           "zstd -q b.jsonl; supersched solve b.jsonl.zst",
           "(head -9 b.jsonl | gzip; tail -n +10 b.jsonl | gzip) | supersched solve -",
           "(head -9 b.jsonl | zstd; tail -n +10 b.jsonl | zstd) | supersched solve -",
           "(head -c1 b.jsonl.gz; sleep 0.1; tail -c+2 b.jsonl.gz) | supersched solve -",
           "(head -c3 b.jsonl.zst; sleep 0.1; tail -c+4 b.jsonl.zst) | supersched solve -",
           "(cat b.jsonl.gz; head -c 200000 /dev/zero) | supersched solve -",
           R"((printf '\x5f\x2a\x4d\x18\1\0\0\0x'; cat b.jsonl.zst) | supersched solve -)",
           R"((cat b.jsonl.zst; printf '\x5e\x2a\x4d\x18\0\0\0\0') | supersched solve -)",
           "mkdir 'é 1'; split -l 7 --additional-suffix .json b.jsonl 'é 1/'; supersched solve 'é "
           "1'",
           "sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r\\n\\r/' b.jsonl | supersched solve -",
           "sed 's/\"memory\"/\"Memory\"/g; s/\"latency\":3/&.0/g' b.jsonl | supersched solve -",
           "sed 's/,/,\\n  /g' b.jsonl | supersched solve -",
           "(echo [; paste -sd, b.jsonl; echo ]) | supersched solve -",
           "supersched convert b.jsonl --to dot > b.dot; supersched solve b.dot",
           "supersched convert b.dot | supersched solve -",
       }) {
    INFO(command);
    CHECK((results(command) == plain));
  }
  CHECK(box.run("gc -n b.dot | grep -c zlib/").out == "40\n");
  CHECK(
      box.run(
             R"(echo '{"instructions":[{"class":"a"}],"edges":[]}' | cat - $INSTANCES/samples/zlib.jsonl > c
      supersched convert c --to dot | supersched convert - | cmp <(supersched convert c))")
          .status == 0);
}

TEST_CASE("a bad block gets one line, and the others still run") {
  const Sandbox box;
  box.write("b.jsonl", R"({"name": "same", "instructions": [{"class": "integer"}]}
{"name": "cut", "instructions": [{"class": "integer"},
{"name": "odd\u001b", "instructions": [{"class": "intger"}]}
{"name": "same", "instructions": [{"class": "integer"}, {"class": "float"}], "edges": [[0, 1], [0, 1, 2]]}
)");
  const Run run = box.run("supersched solve b.jsonl -m ideal-1 --json");
  CHECK(run.status == 1);
  const std::vector<nlohmann::json> lines = run.lines();
  REQUIRE(lines.size() == 4);
  CHECK(lines[1]["name"] == "cut");
  CHECK(lines[1]["status"] == "error");
  CHECK(lines[3]["cost"] == 4);
  CHECK(contains(run.err, "supersched: b.jsonl:2: block \"cut\": broken JSON"));
  CHECK(contains(run.err,
                 "b.jsonl:3: block \"odd\\u001b\": instruction 0: unknown class \"intger\""));
}

TEST_CASE("a compressed file that is cut short is an error, after the blocks that it has") {
  for (const std::string tool : {"gzip", "zstd"}) {
    const Run run = Sandbox().run(
        tool + " < $INSTANCES/samples/zlib.jsonl | head -c -100 | supersched convert - | wc -l");
    CHECK(std::stoi(run.out) > 500);
    CHECK(contains(run.err, "the compressed file is cut short"));
  }
}

TEST_CASE("every command that reads blocks takes the name of DOT's latency attribute") {
  const Sandbox box;
  box.write("g.dot", "digraph g {a[class=memory]; b[class=branch,exit=1]; a->b[label=5];}");
  for (const std::string command :
       {"solve", "bound", "label", "compare", "show", "schedule --heuristic dhasy",
        "tune -o tuned --generations 1"}) {
    const std::string call = "supersched " + command + " g.dot -m ideal-1";
    INFO(command);
    CHECK(contains(box.run(call).err, R"(edge "a" -> "b": it has label="5" but no latency)"));
    CHECK(box.run(call + " --latency-attribute label").status == 0);
  }
  const std::string solve =
      "supersched solve g.dot -m ideal-1 --json -o r --resume --latency-attribute ";
  CHECK(box.run(solve + "label").lines().at(0).at("cost") == 6);
  CHECK(box.run(solve + "latency").status == 2);
}

TEST_CASE("a verdict on no blocks is a failure") {
  const Sandbox box;
  for (const std::string command : {"verify -r /dev/null", "compare", "study"}) {
    const Run run = box.run("echo | supersched " + command + " - -m ideal-1");
    CHECK(run.status == 1);
    CHECK(contains(run.err, "the input has no blocks"));
  }
}

TEST_CASE("other work on no blocks says so, and lets a pipeline go on") {
  const Sandbox box;
  for (const std::string command : {"solve", "bound", "label", "schedule --heuristic dhasy"}) {
    const Run run = box.run("echo | supersched " + command + " - -m ideal-1 --json");
    CHECK(run.status == 0);
    CHECK(run.out.empty());
    CHECK(contains(run.err, "the input has no blocks"));
  }
}

TEST_CASE("a block that is piped in is answered before the pipe is closed") {
  const Run run = Sandbox().run(R"(
      coproc supersched solve - -m realistic-4 --json
      for _ in 1 2; do
        cat $INSTANCES/samples/example.json >&${COPROC[1]}
        read -r -t 60 line <&${COPROC[0]} && echo "$line"
      done)");
  CHECK(run.lines().at(1)["cost"] == 6.7);
}

TEST_CASE("the samples, and what the program writes, keep the schemas") {
  const Sandbox box;
  box.write("check.py", R"(
import json, sys, jsonschema
validator = jsonschema.Draft202012Validator(json.load(open(sys.argv[1])))
print(*{validator.is_valid(json.loads(line)) for line in sys.stdin})
)");
  const Run run = box.run(R"(
      keeps() { /usr/bin/python3 check.py $INSTANCES/../schemas/$1.schema.json; }
      head -20 $INSTANCES/samples/zlib.jsonl > b.jsonl
      supersched convert b.jsonl $INSTANCES/samples/{example.dot,registers.json} | keeps block
      echo '{"instructions": [{"class": "a", "latncy": 1}]}' | tee -a b.jsonl | keeps block
      for m in dual-issue vliw; do tr -d '\n' < $INSTANCES/samples/$m.json; echo; done | keeps machine
      echo '{"issue_width": 1, "units": {"u": 1}, "classes": {"a": {"latency": 1}}}' | keeps machine
      for command in 'solve --work-limit 1 -o r' 'label --work-limit 99' bound 'verify -r r' \
          'certify --work-limit 99'; do
        supersched $command b.jsonl -m $INSTANCES/samples/dual-issue.json --json
      done | keeps result
      supersched solve $INSTANCES/samples/registers.json -m $INSTANCES/samples/vliw.json \
        --tradeoff int --json | keeps result)");
  CHECK(run.out == "True\nFalse\nTrue\nFalse\nTrue\nTrue\n");
}

}  // namespace supersched::testing
