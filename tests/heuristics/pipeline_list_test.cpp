#include <doctest/doctest.h>

#include "bounds/lower_bound.hpp"
#include "formats/model_file.hpp"
#include "heuristics/catalog.hpp"
#include "models/checker.hpp"
#include "models/pipeline_order.hpp"
#include "tests/support/random_pipelines.hpp"

namespace supersched::testing {

TEST_CASE("on a pipeline, bound <= optimum <= every heuristic, whose schedule is an order's") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    auto [block, machine] = random_pipeline(seed, {.most = 7});
    if (seed % 3 == 0) {  // Pins, from two steps of a walk.
      const Problem unpinned = make_problem(block, machine);
      ListState state(unpinned);
      if (state.running()) state.issue(state.ready().back());
      if (state.running()) state.wait();
      block.partial = state.partial();
      block.partial.cycles.resize(block.instructions.size());
    }
    const Problem problem = make_problem(block, machine);
    const double optimum = brute_force_pipeline_optimum(block, machine).value();
    REQUIRE(problem.in_cycles(lower_bound(problem)) <= optimum);
    for (const Heuristic& heuristic : builtin_heuristics()) {
      INFO(block.name, " ", heuristic.name);
      const Schedule cycles = run_heuristic(heuristic, problem, {{kNoTimeLimit, 20}}).value();
      const std::vector<Index> order = pipeline_order(problem, cycles).value();
      const Verdict verdict = check(block, machine, std::span(cycles).first(order.size()), order);
      REQUIRE(verdict.broken_rule == "");
      REQUIRE(verdict.cost >= optimum);
    }
  }
}

TEST_CASE("on a pipeline, source-order is the block as it is written") {
  const Heuristic source_order = find_heuristic("source-order");
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const auto [block, machine] = random_pipeline(seed, {.most = 20});
    const Problem problem = make_problem(block, machine);
    REQUIRE(run_heuristic(source_order, problem) == run_in_order(problem, problem.graph.order()));
  }
}

}  // namespace supersched::testing
