#include <doctest/doctest.h>

#include "tests/cli/run.hpp"

namespace supersched::testing {

TEST_CASE_FIXTURE(Sandbox, "study scores a treegion that was scheduled for the wrong path") {
  // One slot is free above the branch. The path that gets it ends in cycle 4, and the other in 5.
  write("tree.json", R"({"nodes": [{"end": 1}, {"parent": 0, "end": 3}, {"parent": 0, "end": 5}],
      "instructions": [{"class": "memory"}, {"class": "branch", "exit": 0},
                       {"class": "integer", "node": 1}, {"class": "branch", "node": 1, "exit": 1},
                       {"class": "integer", "node": 2}, {"class": "branch", "node": 2, "exit": 4}],
      "edges": [[0, 1, 2], [0, 2, 1], [0, 4, 1]]})");
  const Run result = run("supersched study tree.json -m ideal-1 --reversed --json");
  REQUIRE(result.status == 0);
  const nlohmann::json exact =
      result.lines().at(0).at("machines").at(0).at("tables").at("mean").at("rows").at(0);
  CHECK(exact.at("perfect") == 0);
  CHECK(exact.at("reversed").get<double>() == doctest::Approx(100 * (4.8 / 4.2 - 1)).epsilon(1e-3));
}

TEST_CASE_FIXTURE(Sandbox, "more effort proves gold, and leaves the trials their limit") {
  const auto gold = [&](const std::string& effort) {
    const Run result =
        run("head -100 $INSTANCES/samples/zlib.jsonl | supersched study - -m realistic-2 --json "
            "--work-limit 1 --trials 1 --policy 50 --gold-effort " +
            effort);
    return result.lines().at(0).at("machines").at(0).at("tables").at("gold").at("rows").at(0);
  };
  const nlohmann::json brief = gold("1");
  const nlohmann::json thorough = gold("1e6");
  CHECK(brief.at("not proved") > 0);
  CHECK(thorough.at("not proved") == 0);
  CHECK(thorough.at("trials not proved") == brief.at("trials not proved"));
}

}  // namespace supersched::testing
