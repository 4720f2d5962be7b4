#include <atomic>
#include <future>

#include <doctest/doctest.h>

#include "library/supersched.hpp"
#include "tests/support/random_cases.hpp"

namespace supersched::testing {
namespace {

constexpr Limits kSomeWork{.seconds = kNoTimeLimit, .work = 2000};

Block load_then_exit() {
  return {.instructions = {{"integer"}, {"memory", 3}, {.class_name = "branch", .exit = 1}},
          .edges = {{1, 2, 3}}};
}

}  // namespace

TEST_CASE("each function of the library answers for a block that is built in code") {
  const Machine machine = find_machine("realistic-1");
  const Block block = load_then_exit();
  const Result result = solve(block, machine);
  CHECK(result.status == Status::kOptimal);
  CHECK(result.cost == 4);
  CHECK(bound(block, machine) == 4);
  CHECK(verify(block, machine, result.cycles, result.order).cost == 4);
  CHECK_FALSE(verify(block, machine, Schedule{1, 1, 4}).valid());
  CHECK(schedule(block, machine, "source-order").cost == 5);
  const Labels labels = label(block, machine, {}, {.steps = 1, .regret = true});
  REQUIRE(labels.steps.size() == 1);
  CHECK(labels.steps[0].optimal == std::vector{1});
  CHECK(labels.steps[0].regrets == std::vector<Regret>{1});
  CHECK(label(block, machine, {}, {.heuristic = "source-order", .follow = true}).steps[0].chosen ==
        0);
}

TEST_CASE("the library certifies a block, and checks the proof") {
  const Machine machine = find_machine("realistic-1");
  const Block block = load_then_exit();
  Result result = certify(block, machine);
  CHECK(verify_proof(block, machine, result).cost == 4);
  CHECK(verify_proof(block, machine, solve(block, machine)).broken_rule == "proof: there is none");
  result = {.status = Status::kOptimal, .cycles = {1, 2, 5}, .proof = result.proof};
  CHECK(verify_proof(block, machine, result).broken_rule.starts_with("proof: it is of a bound"));
}

TEST_CASE("the library reads a block from JSON and from DOT") {
  CHECK(read_block(R"({"instructions": [{"class": "a", "latency": 4}]})").instructions[0].latency ==
        4);
  CHECK(read_block("digraph { node [class=a]; x -> y }").edges ==
        std::vector<Edge>{{0, 1, kUnstated}});
  CHECK(read_block("digraph { node [class=a]; x -> y [delay=4] }", {}, "delay").edges ==
        std::vector<Edge>{{0, 1, 4}});
}

TEST_CASE("the library trusts neither block nor machine") {
  const Machine machine = find_machine("ideal-2");
  Block cyclic = load_then_exit();
  cyclic.edges.push_back({2, 1, 0});
  CHECK_THROWS_AS(solve(cyclic, machine), InputError);
  CHECK_THROWS_AS(label(cyclic, machine), InputError);
  CHECK_THROWS_AS(schedule(cyclic, machine), InputError);
  CHECK_THROWS_AS(bound(load_then_exit(), Machine{}), InputError);
  CHECK_THROWS_AS(verify(Block{}, machine, {}), InputError);
  CHECK_THROWS_AS(find_machine("no-such-machine"), InputError);
}

TEST_CASE("a cancelled call with no limits returns its best schedule") {
  const std::atomic<bool> cancel = true;
  int unproved = 0;
  for (unsigned seed = 0; seed < 10; ++seed) {
    const Case c = random_case(seed, {.fewest = 150, .most = 200});
    const Result result = solve(c.block, c.machine, {.seconds = kNoTimeLimit, .cancel = &cancel});
    CHECK(verify(c.block, c.machine, result.cycles).valid());
    unproved += result.status == Status::kFeasible ? 1 : 0;
  }
  CHECK(unproved > 0);
}

TEST_CASE("calls on several threads give what they give on one") {
  const auto costs = [] {
    std::vector<std::optional<double>> found;
    for (unsigned seed = 0; seed < 40; ++seed) {
      const Case c = random_case(seed, {.fewest = 8, .most = 24});
      found.push_back(solve(c.block, c.machine, kSomeWork).lower_bound);
      found.push_back(label(c.block, c.machine, kSomeWork).cost);
      found.push_back(schedule(c.block, c.machine).cost);
    }
    return found;
  };
  std::vector<std::future<std::vector<std::optional<double>>>> threads(3);
  for (auto& thread : threads) thread = std::async(std::launch::async, costs);
  const auto alone = costs();
  for (auto& thread : threads) CHECK(thread.get() == alone);
}

}  // namespace supersched::testing
