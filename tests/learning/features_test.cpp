#include "heuristics/learned/features/features.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <doctest/doctest.h>

#include "formats/block_file.hpp"
#include "formats/machine_file.hpp"
#include "heuristics/learned/features/graph_facts.hpp"
#include "tests/support/brute_force.hpp"
#include "tests/support/random_cases.hpp"

namespace supersched::testing {
namespace {

/// A load feeds three additions before an exit, and a store goes only before the last exit.
constexpr std::string_view kFanOutBlock = R"({"instructions": [
  {"class": "memory", "latency": 3}, {"class": "integer"}, {"class": "integer"},
  {"class": "integer"}, {"class": "branch", "exit": 1}, {"class": "memory"},
  {"class": "branch", "exit": 3}],
  "edges": [[0, 1], [0, 2], [0, 3], [1, 4], [2, 4], [3, 4], [4, 6, 1]]})";

}  // namespace

TEST_CASE("features have the values worked out by hand") {
  const Problem problem =
      make_problem(parse_block({.text = kFanOutBlock}), load_machine("ideal-4"));
  ListState state(problem);
  Features features(problem);
  features.look_at(state);
  const auto check_values = [&](Index node,
                                const std::vector<std::pair<std::string, double>>& rows) {
    for (const auto& row : rows) {
      INFO(row.first);
      CHECK(features.value(feature_named(row.first), node) == doctest::Approx(row.second));
    }
  };
  check_values(0, {{"critical_path", 5},
                   {"resource_distance", 7},
                   {"max_distance", 7},
                   {"descendants", 5},
                   {"successors", 3},
                   {"successor_latencies", 9},
                   {"path_length", 3},
                   {"slack", 0},
                   {"weighted_critical_path", 4.75},
                   {"weighted_resource_distance", 6.75},
                   {"dhasy", 6},
                   {"max_distance_yield", 8},
                   {"helped_count", 2},
                   {"helped_cost", 4.75},
                   {"min_exit_distance", 4},
                   {"max_weighted_distance", 3.75},
                   {"max_cost_probability", 0.75},
                   {"type", 2}});
  check_values(5, {{"slack", 5},
                   {"exit_weight", 0.75},
                   {"helped_count", 0},
                   {"dhasy", 0.75},
                   {"block_integer", 3},
                   {"edges_within_types", 1},
                   {"edges_across_types", 7},
                   {"max_ilp", 3},
                   {"initial_excess_integer", -3},
                   {"ready_memory", 2},
                   {"free_slots_memory", 1},
                   {"unscheduled", 7}});
  for (const Index i : {0, 5, 1, 2}) state.issue(i);
  features.look_at(state);
  check_values(3, {{"current_cycle", 6},
                   {"unscheduled", 3},
                   {"uncovers_branch_next", 1},
                   {"uncovers_branch_now", 0},
                   {"earliest_start", 4},
                   {"cumulative_delay", 7},
                   {"excess_integer", 0},
                   {"projected_schedule", 8}});
}

TEST_CASE("execution_time and serializing are what the machine sees") {
  const Block block = parse_block({.text = R"({"instructions": [
      {"class": "complex", "latency": 20, "occupancy": 19},
      {"class": "integer", "serializing": true}]})"});
  const auto values = [&](const std::string& machine) {
    const Problem problem = make_problem(block, load_machine(machine));
    const ListState state(problem);
    Features features(problem);
    features.look_at(state);
    std::vector<double> found;
    for (const char* name : {"execution_time", "serializing"}) {
      for (const Index node : {0, 1}) found.push_back(features.value(feature_named(name), node));
    }
    return found;
  };
  CHECK(values("realistic-1") == std::vector<double>{19, 1, 0, 1});
  CHECK(values("realistic-4") == std::vector<double>{19, 1, 0, 1});
  CHECK(values("ideal-4") == std::vector<double>{1, 1, 0, 0});
}

TEST_CASE("feature names are unique, and the first release's keep their places") {
  std::set<std::string> names;
  for (const FeatureName& feature : feature_names()) CHECK(names.insert(feature.name).second);
  CHECK(feature_named("order") == 0);
  CHECK(feature_named("unscheduled_integer") == 60);
  CHECK(feature_named("initial_excess_branch_per_width") == 104);
  CHECK(std::ranges::count(feature_names(), Scope::kBlock, &FeatureName::scope) == 23);
  CHECK(std::ranges::count(feature_names(), Scope::kReadyList, &FeatureName::scope) == 22);
}

TEST_CASE("a feature's value is finite, and does not depend on the states seen before") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Case c = random_case(seed, {.most = 14, .pin_chance = 0.3});
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    Features following(problem);
    for (ListState state(problem); state.running(); state.issue(state.ready().front())) {
      Features fresh(problem);
      fresh.look_at(state);
      following.look_at(state);
      const Index node = state.ready().back();
      for (Index f = 0; f < count_of(feature_names()); ++f) {
        const double value = following.value(f, node);
        if (!std::isfinite(value) || value != fresh.value(f, node)) FAIL(feature_names()[f].name);
      }
    }
  }
}

TEST_CASE("no schedule has an exit nearer than its resource-based distance") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Case c = random_case(seed, {.most = 7});
    INFO(describe(c));
    const Problem problem = make_problem(c.block, c.machine);
    GraphFacts facts(problem);
    bool holds = true;
    for_each_tight_schedule(c.block, c.machine, [&](const Schedule& tight) {
      const Schedule cycles = problem.for_all_nodes(tight);
      for (Index i = 0; i < problem.instruction_count; ++i) {
        for (const ExitPath& path : facts.paths_from(i).exits) {
          holds = holds && cycles[problem.exits[path.exit].node] - cycles[i] >= path.resource;
        }
      }
    });
    CHECK(holds);
  }
}

}  // namespace supersched::testing
