#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {
namespace {

/// A copy of tests/released.
struct ReleasedSandbox : Sandbox {
  ReleasedSandbox() {
    REQUIRE(run("cp $INSTANCES/../tests/released/* . && zstd -dq --rm *.zst").status == 0);
  }
};

}  // namespace

TEST_CASE_FIXTURE(ReleasedSandbox, "the released batches resume, whole or in part") {
  for (const std::string call : {"solve --work-limit 5", "label --work-limit 5000",
                                 "compare --work-limit 5000 --heuristic dhasy g-star"}) {
    const std::string file = call.substr(0, call.find(' ')) + ".saved.jsonl";
    const std::string resume =
        fmt::format("supersched {} -m realistic-2 --resume -o {} -- blocks.jsonl", call, file);
    const std::string saved = read(file);
    INFO(call);
    CHECK(run(resume).status == 0);
    CHECK((read(file) == saved));
    CHECK((run("supersched merge " + file).out == saved));
    CHECK(run(fmt::format("sed -i 1d {}; {}", file, resume)).status == 0);
    CHECK(read(file).ends_with(saved.substr(saved.find('\n'))));
    CHECK(json_lines(read(file)).size() == 60);
  }
}

TEST_CASE_FIXTURE(ReleasedSandbox, "the released open results are proved with a larger limit") {
  const auto before = json_lines(read("solve.saved.jsonl"));
  const auto after = run("supersched solve blocks.jsonl -m realistic-2 --work-limit 1e5 --json -o "
                         "solve.saved.jsonl --resume")
                         .lines();
  REQUIRE(after.size() == before.size());
  for (std::size_t k = 0; k < before.size(); ++k) {
    CHECK(after[k].at("status") == "optimal");
    CHECK(after[k].at("cost") <= before[k].at("cost"));
    if (before[k].at("status") == "optimal") CHECK(after[k] == before[k]);
  }
}

TEST_CASE_FIXTURE(ReleasedSandbox, "the released results give their report again") {
  const std::string compare =
      "supersched compare blocks.jsonl -m realistic-2 --work-limit 5000 --heuristic dhasy g-star "
      "--json ";
  const auto resumed = run(compare + "-o compare.saved.jsonl --resume").lines();
  const nlohmann::json tables = resumed.at(0).at("machines").at(0).at("tables");
  const nlohmann::json before = json_lines(read("compare.json")).at(0).at("machines").at(0);
  for (const auto& [id, table] : before.at("tables").items()) {
    CHECK_MESSAGE((tables.at(id).at("rows") == table.at("rows")), id);
  }
  CHECK(contains(run(compare + "--solved solve.saved.jsonl").out,
                 "9 of the results: 5 steps (from --solved)"));
}

TEST_CASE_FIXTURE(ReleasedSandbox, "the released heuristics give the schedules that they gave") {
  for (const std::string model : {"tree", "polynomial", "network"}) {
    const auto before = json_lines(read(model + ".schedules.jsonl"));
    const auto after =
        run("supersched schedule blocks.jsonl -m realistic-2 --json --heuristic " + model + ".json")
            .lines();
    REQUIRE(after.size() == before.size());
    for (std::size_t k = 0; k < before.size(); ++k)
      CHECK(after[k].at("cycles") == before[k].at("cycles"));
  }
}

TEST_CASE_FIXTURE(ReleasedSandbox, "the released machines and imported blocks are read") {
  CHECK(run("supersched verify imported.jsonl -m cortex-a55.json -r imported.results.jsonl").out ==
        "1 valid, 0 invalid\n");
  const nlohmann::json solved =
      run("supersched solve imported.jsonl -m cortex-a55.json --json -o r").lines().at(0);
  CHECK(solved.at("cost") == 134);
  const nlohmann::json plain =
      run("supersched solve $INSTANCES/samples/example.json -m machine.json --json -o s")
          .lines()
          .at(0);
  CHECK(plain.at("cost") == 6.7);
  // These are the checksums that the release saved with those machines.
  CHECK(solved.at("saved").at("settings") == 588485521U);
  CHECK(plain.at("saved").at("settings") == 2487054707U);
}

}  // namespace supersched::testing
