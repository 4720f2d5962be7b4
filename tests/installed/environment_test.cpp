// The listing of docs/environment.md, through the installed headers.
#include <doctest/doctest.h>
#include <supersched/supersched.hpp>

namespace supersched::testing {

TEST_CASE("a user's function is a heuristic in the installed library") {
  const Machine machine = find_machine("ideal-1");
  const std::vector<Block> blocks{
      {.instructions = {{"integer"}, {"memory", 3}, {.class_name = "branch", .exit = 1}},
       .edges = {{.from = 1, .to = 2}}}};
  const Policy last_ready = [](Environment& env) { return env.ready().back(); };
  CHECK(schedule(blocks[0], machine, last_ready).cost == 4);
  const CompareReport report = compare(blocks, machine, {{"mine", last_ready}, {"source-order"}});
  CHECK(report.scores[0].non_optimal == 0);
  CHECK(report.scores[1].non_optimal == 1);
}

}  // namespace supersched::testing
