// Each heuristic on a small block for which its definition settles the answer.
#include <doctest/doctest.h>

#include "formats/builtin_machines.hpp"
#include "formats/model_file.hpp"
#include "heuristics/priorities/balance/exit_bounds.hpp"
#include "heuristics/priorities/exit_outlook.hpp"
#include "heuristics/priorities/latency_outlook.hpp"
#include "models/problem_builder.hpp"
#include "tests/support/random_pipelines.hpp"
#include "tests/support/random_trees.hpp"

namespace supersched::testing {
namespace {

/// `size` integer instructions, of which those in `exits` are branches with a weight.
Block sketch(Index size, const std::vector<std::pair<Index, double>>& exits,
             std::vector<Edge> edges) {
  Block block{.instructions = std::vector<Instruction>(size, {.class_name = "integer"}),
              .edges = std::move(edges)};
  for (const auto& [node, weight] : exits) {
    block.instructions[node] = {.class_name = "branch", .exit = weight};
  }
  return block;
}

Problem sketch_problem(const Block& block, const char* machine = "realistic-1") {
  return make_problem(block, *find_builtin_machine(machine));
}

Schedule cycles_by(const char* heuristic, const Block& block, const char* machine = "realistic-1") {
  return run_heuristic(find_heuristic(heuristic), sketch_problem(block, machine))
      .value_or(Schedule{});
}

/// The heuristic's choice between two ready instructions, after `issued`.
Index choice_by(const char* heuristic, const Block& block, Index a, Index b,
                const std::vector<Index>& issued = {}) {
  const Problem problem = sketch_problem(block);
  ListState state(problem);
  for (const Index node : issued) state.issue(node);
  const Chooser choose = find_heuristic(heuristic).chooser(problem);
  const Index choice = choose(state, std::vector{a, b}).value_or(-1);
  CHECK(choose(state, std::vector{b, a}) == choice);
  return choice;
}

/// Russell's figure 3.1, rebuilt from his schedules and distances: A to I are 0 to 8.
Block thesis_example() {
  return sketch(9, {{5, 40}, {7, 40}, {8, 20}},
                {{0, 1, 1},
                 {0, 2, 1},
                 {2, 3, 5},
                 {2, 4, 5},
                 {4, 5, 2},
                 {1, 5, 0},
                 {3, 6, 2},
                 {3, 7, 2},
                 {6, 7, 0}});
}

/// Russell's G* word for word: each round schedules the subgraph of every exit that is left.
std::optional<Schedule> plain_g_star(const Problem& problem) {
  const Tails tails(problem);
  std::vector<std::optional<std::pair<Index, Cycle>>> places(problem.size());
  for (Index first = 0, part = 0; first < count_of(problem.exits); ++part) {
    const auto before = places;
    Cost weight = 0;
    std::optional<std::pair<Cycle, Cost>> lowest;
    for (Index k = first; k < count_of(problem.exits); ++k) {
      ProblemBuilder builder(problem);
      for (Index i = 0; i < problem.size(); ++i) {
        if (!before[i] && tails.to_exit(k)[i] >= 0) builder.copy(i);
      }
      builder.copy_edges();
      const Index exit = builder.copy_of(problem.exits[k].node);
      const Schedule alone =
          run_heuristic(find_heuristic("critical-path"), builder.finish({{exit, 1}})).value();
      weight += problem.exits[k].weight;
      if (lowest && alone[exit] * lowest->second >= lowest->first * weight) continue;
      lowest = {alone[exit], weight};
      first = k + 1;
      for (Index i = 0; i < problem.size(); ++i) {
        if (builder.copy_of(i) != kNoNode) places[i] = {-part, -alone[builder.copy_of(i)]};
      }
    }
  }
  return list_schedule_by(problem, [&](Index node) { return places[node]; });
}

}  // namespace

TEST_CASE("source-order takes the first ready instruction") {
  // As in figure 3.2, except that G is ready in cycle 10 and fills it.
  CHECK(cycles_by("source-order", thesis_example()) == Schedule{1, 2, 3, 8, 9, 11, 10, 12, 13});
}

TEST_CASE("dhasy, both hedges and balance give the thesis's optimal figure 3.3") {
  for (const char* name : {"dhasy", "speculative-hedge", "russell-hedge", "balance"}) {
    INFO(name);
    CHECK(cycles_by(name, thesis_example()) == Schedule{1, 3, 2, 8, 7, 9, 10, 11, 12});
  }
}

TEST_CASE("critical-path and russell-g-star miss it, as in figure 3.4") {
  for (const char* name : {"critical-path", "russell-g-star"}) {
    INFO(name);
    const Schedule cycles = cycles_by(name, thesis_example());
    CHECK(cycles[3] == 7);
    CHECK(cycles[4] == 8);
  }
}

TEST_CASE("earliest-start: distance from the root, then to the sink, then order") {
  const Block block = sketch(5, {{4, 1}}, {{0, 1, 1}, {1, 4, 9}, {2, 4, 1}, {3, 4, 1}});
  CHECK(choice_by("earliest-start", block, 1, 2, {0}) == 2);
  CHECK(choice_by("earliest-start", sketch(3, {{2, 1}}, {{1, 2, 2}}), 0, 1) == 1);
  CHECK(choice_by("earliest-start", block, 2, 3) == 2);
}

TEST_CASE("critical-path: distance to the sink, then the updated earliest start, then order") {
  CHECK(choice_by("critical-path", sketch(3, {{2, 1}}, {{1, 2, 2}}), 0, 1) == 1);
  // 2 and 3 could start equally soon, but 3's predecessor issued first.
  const Block block = sketch(5, {{4, 1}}, {{0, 2, 1}, {1, 3, 1}});
  CHECK(choice_by("critical-path", block, 2, 3, {1, 0}) == 3);
  CHECK(choice_by("critical-path", block, 0, 1) == 0);
}

TEST_CASE("shieh-papachristou: critical path, occupancy, children, parents, then depth") {
  const char* name = "shieh-papachristou";
  Block slow_first = sketch(3, {{2, 1}}, {{1, 2, 1}});
  slow_first.instructions[0].occupancy = 2;
  CHECK(choice_by(name, slow_first, 0, 1) == 1);

  Block two_children = sketch(5, {{4, 1}}, {{0, 2, 0}, {0, 3, 0}, {1, 2, 0}});
  CHECK(choice_by(name, two_children, 0, 1) == 0);
  two_children.instructions[1].occupancy = 2;
  CHECK(choice_by(name, two_children, 0, 1) == 1);

  // An edge that is written twice is one child.
  const Block repeated = sketch(5, {{4, 1}}, {{0, 2, 0}, {0, 2, 0}, {1, 2, 0}, {1, 3, 0}});
  CHECK(choice_by(name, repeated, 0, 1) == 1);
  CHECK(choice_by(name, sketch(4, {{3, 1}}, {{0, 2, 0}}), 1, 2, {0}) == 2);
  const Block deep = sketch(5, {{4, 1}}, {{0, 1, 0}, {1, 2, 0}, {0, 3, 0}});
  CHECK(choice_by(name, deep, 2, 3, {0, 1}) == 3);
}

TEST_CASE("dhasy weighs each exit's path") {
  // 0 has w x 4 + (100 - w) x 2, and 2 has (100 - w) x 4: equal where w is a third.
  const auto block = [](double w) {
    return sketch(4, {{1, w}, {3, 100 - w}}, {{0, 1, 1}, {2, 3, 3}});
  };
  CHECK(choice_by("dhasy", block(34), 0, 2) == 0);
  CHECK(choice_by("dhasy", block(33), 0, 2) == 2);
}

TEST_CASE("g-star retires the exit of lowest rank first") {
  // The critical-path schedule has the exits in cycles 3 and 6: ranks 3 / w and 6 / 100.
  const auto block = [](double w) {
    return sketch(4, {{1, w}, {3, 100 - w}}, {{0, 1, 1}, {2, 3, 5}});
  };
  CHECK(cycles_by("g-star", block(51)) == Schedule{1, 2, 3, 8});
  CHECK(cycles_by("g-star", block(50)) == Schedule{1, 2, 3, 8});
  CHECK(cycles_by("g-star", block(49)) == Schedule{2, 3, 1, 6});
  CHECK(cycles_by("g-star", block(0)) == Schedule{2, 3, 1, 6});
}

TEST_CASE("g-star orders an exit's instructions by the schedule of that part alone") {
  // For the whole block 0 is more critical, but for the first exit 1 is.
  const Block block = sketch(4, {{2, 99}, {3, 1}}, {{0, 2, 1}, {1, 2, 2}, {0, 3, 9}});
  CHECK(choice_by("critical-path", block, 0, 1) == 0);
  CHECK(choice_by("g-star", block, 0, 1) == 1);
}

TEST_CASE("russell-g-star ranks an exit by its own subgraph") {
  // The first exit takes 2 cycles alone, but 3 in the whole block's 6: ranks 2 / w and 6 / 100.
  const auto block = [](double w) {
    return sketch(4, {{1, w}, {3, 100 - w}}, {{0, 1, 1}, {2, 3, 5}});
  };
  CHECK(cycles_by("russell-g-star", block(34)) == Schedule{1, 2, 3, 8});
  CHECK(cycles_by("russell-g-star", block(33)) == Schedule{2, 3, 1, 6});
}

TEST_CASE("russell-g-star's bounds change nothing") {
  for (unsigned seed = 0; seed < 400; ++seed) {
    const Case c = random_case(seed, {.fewest = 4, .most = 40});
    const Problem problem = make_problem(c.block, c.machine);
    INFO(describe(c));
    CHECK(run_heuristic(find_heuristic("russell-g-star"), problem) == plain_g_star(problem));
  }
}

TEST_CASE("successive-retirement serves the next exit, whatever its weight") {
  const Block block = sketch(5, {{2, 0}, {4, 1}}, {{0, 2, 1}, {1, 2, 2}, {3, 4, 9}});
  CHECK(cycles_by("successive-retirement", block) == Schedule{2, 1, 3, 4, 13});
}

TEST_CASE("the helped exits are those of the thesis's example 3.2") {
  const Problem problem = sketch_problem(thesis_example());
  ExitOutlook outlook(problem);
  ListState state(problem);
  state.issue(0);
  outlook.move_to(state);
  CHECK(outlook.helps(2, 0));
  CHECK_FALSE(outlook.helps(1, 0));
  for (const Index node : {2, 1}) state.issue(node);
  outlook.move_to(state);
  CHECK(outlook.help(3) == Help{60, 2});
  CHECK(outlook.help(4) == Help{100, 3});
}

TEST_CASE("speculative-hedge: helped weight, helped count, then distance to the nearest exit") {
  const char* name = "speculative-hedge";
  const auto rivals = [](double w) {
    return sketch(4, {{1, w}, {3, 100 - w}}, {{0, 1, 3}, {2, 3, 9}});
  };
  CHECK(choice_by(name, rivals(51), 0, 2) == 0);
  CHECK(choice_by(name, rivals(49), 0, 2) == 2);
  CHECK(choice_by(name, rivals(50), 0, 2) == 2);
  const Block two_for_one = sketch(5, {{1, 25}, {2, 25}, {4, 50}}, {{0, 1, 5}, {3, 4, 9}});
  CHECK(choice_by(name, two_for_one, 0, 3) == 0);
}

TEST_CASE("speculative-hedge sees an exit that is short of a resource") {
  // No path to the first exit is critical, but its three predecessors need every cycle.
  const Block block = sketch(6, {{4, 9}, {5, 1}}, {{1, 4, 1}, {2, 4, 1}, {3, 4, 1}, {0, 5, 9}});
  CHECK(cycles_by("speculative-hedge", block)[4] == 4);
}

TEST_CASE("russell-hedge sees only latencies, as in the thesis's example 3.2") {
  const Problem problem = sketch_problem(thesis_example());
  LatencyOutlook outlook(problem);
  ListState state(problem);
  state.issue(0);
  outlook.move_to(state);
  CHECK(outlook.help(1) == Help{});
  CHECK(outlook.help(2) == Help{100, 3});
  for (const Index node : {2, 1}) state.issue(node);
  outlook.move_to(state);
  CHECK(outlook.help(3) == Help{60, 2});
  CHECK(outlook.help(4) == Help{100, 3});

  // The first exit needs every cycle, but once 1 has issued, 3 is on no longest path to it.
  const Block block = sketch(6, {{4, 9}, {5, 1}}, {{1, 4, 2}, {2, 4, 0}, {3, 4, 0}, {0, 5, 9}});
  CHECK(choice_by("speculative-hedge", block, 0, 3, {1}) == 3);
  CHECK(choice_by("russell-hedge", block, 0, 3, {1}) == 0);
}

TEST_CASE("russell-hedge's running sums are those of the longest paths from each state") {
  for (unsigned seed = 0; seed < 100; ++seed) {
    const CaseShape shape{.fewest = 5, .most = 25, .pin_chance = 0.3};
    for (const Case& c :
         {random_case(seed, shape), random_tree(seed, shape), random_pipeline(seed, shape)}) {
      const Problem problem = make_problem(c.block, c.machine);
      const Tails tails(problem);
      LatencyOutlook outlook(problem);
      INFO(describe_tree(c));
      list_schedule(ListState(problem), [&](const ListState& state) {
        Schedule due = state.cycles();
        std::ranges::replace(due, kUnscheduled, state.now());
        problem.graph.raise_forwards(due);
        outlook.move_to(state);
        for (const Index node : state.ready()) {
          Help help;
          for (Index k = 0; k < count_of(problem.exits); ++k) {
            if (state.now() + tails.to_exit(k)[node] >= due[problem.exits[k].node])
              help.add(problem.exits[k]);
          }
          CHECK(outlook.help(node) == help);
        }
        return state.ready()[seed % state.ready().size()];
      });
    }
  }
}

TEST_CASE("the pairwise bound finds the best trade-off between two exits") {
  const auto traded = [](double w) {
    const Problem problem =
        sketch_problem(sketch(4, {{1, w}, {3, 100 - w}}, {{0, 1, 1}, {2, 3, 5}}));
    ExitBounds bounds(problem);
    return std::pair(bounds.traded_cycle(0, 1), bounds.traded_cycle(1, 0));
  };
  CHECK(traded(70) == std::pair(2, 8));
  CHECK(traded(60) == std::pair(3, 6));
}

TEST_CASE("balance delays the heavier exit when the pairwise bound says that it pays") {
  // One cycle lost at the first exit saves two at the second.
  const auto block = [](double w) {
    return sketch(4, {{1, w}, {3, 100 - w}}, {{0, 1, 1}, {2, 3, 5}});
  };
  CHECK(cycles_by("speculative-hedge", block(60)) == Schedule{1, 2, 3, 8});
  CHECK(cycles_by("balance", block(60)) == Schedule{2, 3, 1, 6});
  CHECK(cycles_by("balance", block(70)) == Schedule{1, 2, 3, 8});
}

TEST_CASE("balance serves two exits at once when their needs are compatible") {
  // With two integer units, the first exit needs one of 0, 1 and 2 now, and the second needs 4.
  const Block block = sketch(6, {{3, 6}, {5, 4}}, {{0, 3, 1}, {1, 3, 1}, {2, 3, 1}, {4, 5, 4}});
  const Schedule cycles = cycles_by("balance", block, "realistic-4");
  CHECK(cycles[3] == 3);
  CHECK(cycles[5] == 5);
}

}  // namespace supersched::testing
