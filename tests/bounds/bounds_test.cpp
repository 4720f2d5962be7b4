#include <algorithm>

#include <doctest/doctest.h>

#include "bounds/edge_lengthening.hpp"
#include "bounds/langevin_cerny.hpp"
#include "bounds/lower_bound.hpp"
#include "bounds/rim_jain.hpp"
#include "formats/builtin_machines.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_cases.hpp"

namespace supersched::testing {
namespace {

/// `count` independent copies of one instruction, as a basic block.
Problem copies(const Instruction& instruction, int count, const char* machine) {
  return make_problem({.instructions = std::vector(count, instruction)},
                      *find_builtin_machine(machine));
}

}  // namespace

TEST_CASE("every schedule keeps the lengthened edges, the heads and the tails") {
  for (unsigned seed = 0; seed < 1500; ++seed) {
    const Case c = random_case(seed, {.most = 7, .pin_chance = 0.3});
    INFO(describe(c));
    const Problem problem = with_lengthened_edges(make_problem(c.block, c.machine));
    Budget budget({});
    std::vector<Cycle> heads = langevin_cerny_heads(problem, budget);
    const Tails tails = langevin_cerny_tails(problem, budget);
    raise_exits_to_rim_jain(problem, heads, tails, {}, budget);
    const Cost bound = lower_bound(problem);
    bool kept = true;
    for_each_tight_schedule(c.block, c.machine, [&](const Schedule& cycles) {
      const Schedule schedule = problem.for_all_nodes(cycles);
      kept = kept && keeps_edges(problem.graph, schedule) && bound <= problem.cost(schedule);
      for (Index i = 0; i < problem.size(); ++i) {
        kept = kept && schedule[i] >= heads[i];
        for (Index k = 0; k < count_of(problem.exits); ++k) {
          kept = kept && schedule[problem.exits[k].node] - schedule[i] >= tails.to_exit(k)[i];
        }
      }
    });
    REQUIRE(kept);
  }
}

TEST_CASE("the bound counts issue slots, held units and serializing instructions") {
  CHECK(lower_bound(copies({"integer"}, 6, "realistic-4")) == 4);
  CHECK(lower_bound(copies({.class_name = "complex", .occupancy = 19}, 3, "realistic-4")) == 58);
  CHECK(lower_bound(copies({.class_name = "integer", .serializing = true}, 6, "realistic-4")) == 7);
  CHECK(lower_bound(copies({.class_name = "integer", .serializing = true}, 6, "ideal-6")) == 4);
}

TEST_CASE("Langevin-Cerny adds up the delays that Rim-Jain sees only one at a time") {
  // Two diamonds in a row, each with two loads that share one unit.
  Block block{.instructions = {{"integer"},
                               {"memory"},
                               {"memory"},
                               {"integer"},
                               {"memory"},
                               {"memory"},
                               {.class_name = "branch", .exit = 1}}};
  block.edges = {{0, 1, 1}, {0, 2, 1}, {1, 3, 3}, {2, 3, 3},
                 {3, 4, 1}, {3, 5, 1}, {4, 6, 3}, {5, 6, 3}};
  const Problem problem = make_problem(block, *find_builtin_machine("ideal-4"));
  const std::vector<Cycle> earliest = earliest_cycles(problem);
  Budget budget({});
  CHECK(earliest[6] == 9);
  CHECK(RimJain(problem).bound(6, earliest, Tails(problem).to_last_exit()) == 10);
  CHECK(langevin_cerny_heads(problem, budget)[6] == 11);
  CHECK(langevin_cerny_tails(problem, budget).to_last_exit()[0] == 10);
}

}  // namespace supersched::testing
