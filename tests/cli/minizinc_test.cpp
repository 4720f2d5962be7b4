// Debian's MiniZinc, with Gecode, solves the models that `convert` writes.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "formats/machine_file.hpp"
#include "tests/cli/run.hpp"
#include "tests/support/random_trees.hpp"
#include "tests/support/side_constraints.hpp"

namespace supersched::testing {
namespace {

/// MiniZinc must prove our own answer, with a schedule that our checker passes. Gives the status.
std::string require_same_answer(const Sandbox& box, const std::string& block_and_machine) {
  const Run run = box.run(fmt::format(R"(set -e
      supersched solve {0} --json
      supersched convert {0} --to minizinc > model.mzn
      minizinc --solver gecode --soln-sep '' --search-complete-msg '{{"complete": true}}' \
        --unsat-msg '{{"status": "infeasible"}}' model.mzn | tee theirs
      head -1 theirs | supersched verify {0} --results - >&2)",
                                      block_and_machine));
  INFO(run.out, run.err);
  REQUIRE(run.status == 0);
  const std::vector<nlohmann::json> lines = run.lines();
  const nlohmann::json& ours = lines.at(0);
  if (ours.at("status") == "infeasible") {
    CHECK(lines.at(1).at("status") == "infeasible");
  } else {
    CHECK(lines.at(1).at("name") == ours.at("name"));
    CHECK(lines.at(1).at("cost") == doctest::Approx(ours.at("cost")).epsilon(1e-9));
    CHECK(lines.at(2).at("complete"));
  }
  return ours.at("status");
}

}  // namespace

TEST_CASE("MiniZinc finds our optimum under every rule that its model has") {
  const Sandbox box;
  int infeasible = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    const CaseShape shape{3, 5, 0.3};
    const Case plain = seed % 4 == 3 ? random_tree(seed, shape) : random_case(seed, shape);
    const Case c = with_side_constraints(plain, seed, {seed % 5 == 1, seed % 5 == 2, seed % 5 > 2});
    INFO(describe(c));
    box.write("b.json", block_to_json(c.block));
    box.write("m.json", machine_to_json(c.machine));
    infeasible += require_same_answer(box, "b.json -m m.json") == "infeasible" ? 1 : 0;
  }
  CHECK((infeasible > 2 && infeasible < 20));
  for (const std::string sample : {"example", "trade-off", "registers"})
    require_same_answer(box, "$INSTANCES/samples/" + sample + ".json -m realistic-4");
}

TEST_CASE("names in a MiniZinc model stay text") {
  const Sandbox box;
  const nlohmann::json name = "\"]; \\(abort(\"x\")) */ é\r\nconstraint false; %\u2028\\";
  box.write("b.json", fmt::format(R"({{"name": {0}, "instructions": [{{"class": "c"}}],
                                       "values": [{{"file": {0}, "def": 0}}]}})",
                                  name.dump()));
  box.write("m.json", fmt::format(R"({{"name": {0}, "issue_width": 1, "units": {{{0}: 1}},
                                       "classes": {{"c": {0}}}, "registers": {{{0}: 1}}}})",
                                  name.dump()));
  CHECK(require_same_answer(box, "b.json -m m.json") == "optimal");
}

TEST_CASE("what has no MiniZinc model is refused") {
  const Sandbox box;
  const std::string block = "$INSTANCES/samples/example.json ";
  box.write("pipe.json", R"({"issue_width": 1, "in_order": true, "units": {"u": 1},
                             "classes": {"c": {"uses": {"u": 1}}}})");
  box.write("c.json", R"({"instructions": [{"class": "c"}]})");
  for (const auto& [arguments, cause] : std::vector<std::pair<std::string, std::string>>{
           {block + "--to minizinc", "--to minizinc needs --machine"},
           {block + "-m ideal-1", "--machine is only for --to minizinc"},
           {block + block + "--to minizinc -m ideal-1", "is of one block, but the input has more"},
           {"/dev/null --to minizinc -m ideal-1", "the input has no blocks"},
           {"c.json --to minizinc -m pipe.json", "no MiniZinc model of an in-order machine"}}) {
    const Run run = box.run("supersched convert " + arguments);
    INFO(arguments, ": ", run.err);
    CHECK(run.status != 0);
    CHECK(contains(run.err, cause));
    CHECK(run.out == "");
  }
}

}  // namespace supersched::testing
