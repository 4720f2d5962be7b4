#include <doctest/doctest.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {

TEST_CASE("verify accepts what certify proves of real blocks, closed or not") {
  const Sandbox box;
  const std::string blocks = " $INSTANCES/samples/zlib.jsonl -m realistic-2";
  const std::vector<nlohmann::json> results =
      box.run("supersched certify --work-limit 30 --json -o r" + blocks).lines();
  const Run verified = box.run("supersched verify -r r --json" + blocks);
  CHECK(verified.status == 0);
  const std::vector<nlohmann::json> verdicts = verified.lines();
  REQUIRE(verdicts.size() == 753);
  int open = 0;
  int unproved = 0;
  for (std::size_t k = 0; k < verdicts.size(); ++k) {
    CHECK(verdicts[k].at("proved") == results.at(k).contains("proof"));
    CHECK(results[k].contains("proof") != results[k].contains("no_proof"));
    open += results[k].at("status") == "feasible" ? 1 : 0;
    unproved += results[k].contains("proof") ? 0 : 1;
  }
  CHECK(open > 0);
  CHECK(unproved > 0);
  CHECK(box.run("supersched verify -r r" + blocks).out ==
        "753 valid, 0 invalid; " + std::to_string(753 - unproved) + " proved, " +
            std::to_string(unproved) + " taken on trust\n");
  CHECK(box.run("supersched verify -r r --require-proofs" + blocks).status == 1);

  // Larger limits try again the blocks that lack a proof, though they are optimal.
  const Run resumed = box.run("supersched certify --work-limit 3000 -o r --resume" + blocks);
  CHECK(contains(resumed.out, " proofs "));
  const Run again = box.run("supersched verify -r r --json" + blocks);
  CHECK(again.status == 0);
  const auto lacks_proof = [](const nlohmann::json& line) { return line.at("proved") != true; };
  CHECK(std::ranges::count_if(again.lines(), lacks_proof) < unproved);
}

TEST_CASE("certify's shards merge with their proofs, but not with solve's") {
  const Run run = Sandbox().run(R"(
      head -40 $INSTANCES/samples/zlib.jsonl > b.jsonl
      for k in 1 2; do supersched certify b.jsonl -m ideal-2 --shard $k/2 -o part$k >/dev/null; done
      supersched merge part1 part2 -o all && supersched verify b.jsonl -m ideal-2 -r all
      supersched solve b.jsonl -m ideal-2 --shard 2/2 -o other >/dev/null
      supersched merge part1 other -o mixed)");
  CHECK(contains(run.out, "40 valid, 0 invalid; 40 proved\n"));
  CHECK(run.status == 2);
}

TEST_CASE("verify names what is wrong with a proof") {
  const Sandbox box;
  const std::string block = " $INSTANCES/samples/trade-off.json -m realistic-4 --json";
  const nlohmann::json good = box.run("supersched certify" + block).lines().at(0);
  const auto verdict = [&](const std::string& changes) {
    nlohmann::json result = good;
    result.merge_patch(nlohmann::json::parse(changes));
    box.write("r.jsonl", result.dump());
    const Run run = box.run("supersched verify -r r.jsonl" + block);
    const nlohmann::json line = run.lines().at(0);
    CHECK(run.status == (line.at("valid") ? 0 : 1));
    return line.value("message", line.at("proved") ? "proved" : "taken on trust");
  };
  CHECK(verdict("{}") == "proved");
  CHECK(verdict(R"({"proof": null})") == "taken on trust");
  CHECK(verdict(R"({"cycles": [1, 3, 2, 6, 6], "order": null, "cost": 5.7})") ==
        "proof: it is of a bound of 4.9, but the schedule costs 5.7");
  for (const auto& [proof, message] : std::vector<std::pair<std::string, std::string>>{
           {R"("trust me")", "must be an object"},
           {R"({"lemmas": []})", "proof: its lemmas lead to no contradiction"},
           {R"({"lemmas": null})", R"(proof: field "lemmas" is missing)"},
           {R"({"bound": 49})", R"("bound" must be a string of up to 36 digits, but is 49)"},
           {R"({"bound": "340282366920938463463374607431768211456"})", "up to 36 digits"},
           {R"({"hint": 1})", R"(unknown field "hint")"},
           {R"({"lemmas": [{"steps": [0]}]})", "proof: lemma 0: 0 is no earlier lemma"},
           {R"({"lemmas": [{"steps": [["alu", 1, 1]]}]})", R"(the machine has no unit "alu")"},
           {R"({"lemmas": [{"steps": [[3, 1]]}]})", "lemma 0: cycles 3 to 1 are no interval"},
           {R"({"lemmas": [{"steps": [[1, 1e10]]}]})", "must be within its limit"},
           {R"({"lemmas": [{"steps": [[1]]}]})", R"(lemma 0: "steps" must be)"},
           {R"({"lemmas": [{"by": [[5, 1]], "steps": []}]})", "there is no instruction 5"},
           {R"({"lemmas": [{"by": [[0, 1.5]], "steps": []}]})", "must be a whole number"},
           {R"({"lemmas": [{"swap": [[0, 1]]}]})", "a swap needs the proof's order"},
           {R"({"order": [0, 1, 2, 3, 3]})", "its order must list each node once"},
           {R"({"order": [0, 1, 2, 3, 4], "lemmas": [{"swap": [[1, 4]]}]})",
            "1 and 4 cannot be a pair"},
           {R"({"lemmas": [{"edge": [0, 4, 9], "steps": []}]})", "steps lead to no contradiction"},
           {R"({"lemmas": [{"edge": [0, 1, 0], "by": [[0, 0]], "steps": []}]})",
            "an edge takes no assumptions"}}) {
    const std::string found = verdict(R"({"proof": )" + proof + '}');
    INFO(proof, ": ", found);
    CHECK(contains(found, message));
  }
}

TEST_CASE("certify proves that pins leave no schedule, and says when it has no proof") {
  const Sandbox box;
  box.write("b.json", R"({"instructions": [{"class": "integer"}, {"class": "integer"}],
                          "partial": {"cycles": [1, 1]}})");
  const Run pinned = box.run("supersched certify b.json -m ideal-1 -o r");
  CHECK(contains(pinned.out, "Its proof has "));
  CHECK(box.run("supersched verify b.json -m ideal-1 -r r --json").lines().at(0).at("proved"));
  CHECK(box.run("supersched verify b.json -m ideal-6 -r r").status == 1);
  const std::string vliw = " b.json -m $INSTANCES/samples/vliw.json";
  CHECK(contains(box.run("supersched certify" + vliw).out,
                 "There is no proof: proofs do not cover a choice of units.\n"));
  CHECK(contains(box.run("supersched verify -r r" + vliw).out, "proof: proofs do not cover"));
}

}  // namespace supersched::testing
