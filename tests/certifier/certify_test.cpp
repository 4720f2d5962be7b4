// Every true claim gets its proof.
#include <set>

#include "formats/block_file.hpp"
#include "formats/builtin_machines.hpp"
#include "formats/proof_json.hpp"
#include "formats/result_file.hpp"
#include "tests/support/random_trees.hpp"
#include "tests/support/side_constraints.hpp"
#include "tests/support/small_cases.hpp"
#include "workflows/certify_block.hpp"

namespace supersched::testing {
namespace {

/// How many proofs have each kind of lemma or step, so that a test is known to reach them all.
struct ProofKinds {
  void count(const Result& result, const Machine& machine) {
    const auto any = [proof = parse_proof(result.proof, machine)](auto is_such) {
      return std::ranges::any_of(proof.lemmas, is_such) ? 1 : 0;
    };
    edges += any([](const Proof::Lemma& lemma) { return lemma.edge.has_value(); });
    searches += any([](const Proof::Lemma& it) { return it.from.size() + it.by.size() > 1; });
    swaps += any([](const Proof::Lemma& lemma) { return !lemma.swap.empty(); });
    infeasible += result.status == Status::kInfeasible ? 1 : 0;
    open += result.proved() ? 0 : 1;
  }

  int edges = 0;
  int searches = 0;
  int swaps = 0;
  int infeasible = 0;
  int open = 0;
};

}  // namespace

TEST_CASE("each small block gets a proof of its optimum, or that it has no schedule") {
  ProofKinds kinds;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    const Case c = random_case(seed, {.most = 7, .pin_chance = 0.4});
    INFO(describe(c));
    const Result result = certify_block(c.block, c.machine, {kNoLimits});
    REQUIRE(result.proved());
    REQUIRE(result.cost == brute_force_optimum(c.block, c.machine));
    REQUIRE(check_proof(c.block, c.machine, result) == "");
    kinds.count(result, c.machine);
  }
  CHECK(kinds.edges > 50);
  CHECK(kinds.infeasible > 50);
}

TEST_CASE("larger random blocks get proofs from the search, and open ones of their bounds") {
  ProofKinds kinds;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    const Case c = (seed % 2 == 0 ? random_case : random_unrolled_case)(seed, {10, 24, 0.2});
    INFO(describe(c));
    const Result result =
        certify_block(c.block, c.machine, {{kNoTimeLimit, seed % 4 == 0 ? 20U : 3000U}});
    if (result.proof.empty()) {
      REQUIRE(result.proved());
      REQUIRE(result.no_proof == kLimitsRanOut);
      continue;
    }
    REQUIRE(check_proof(c.block, c.machine, result) == "");
    kinds.count(result, c.machine);
  }
  CHECK(kinds.searches > 40);
  CHECK(kinds.swaps > 8);
  CHECK(kinds.open > 10);
}

TEST_CASE("real hard blocks get proofs that agree with their known optima") {
  ProofKinds kinds;
  for (const std::string name : {"ideal-2", "realistic-1", "realistic-4", "realistic-6"}) {
    const Machine& machine = *find_builtin_machine(name);
    const std::string file = name + ".jsonl.zst";
    const ResultFile optima(SUPERSCHED_SOURCE_DIR "/instances/hard-optima/" + file, name);
    const std::vector paths{SUPERSCHED_SOURCE_DIR "/instances/hard/" + file};
    Index index = 0;
    for (const Block& block : read_blocks(paths)) {
      const std::optional<ResultLine> optimum = optima.find(index++, block.name);
      if (!optimum || block.instructions.size() > 200 || index % 3 != 0) continue;
      INFO(name, " ", block.name);
      const Result result = certify_block(block, machine, {{kNoTimeLimit, 30'000}});
      CHECK(result.lower_bound <= optimum->result.cost);
      if (result.proof.empty()) continue;
      CHECK(check_proof(block, machine, result) == "");
      kinds.count(result, machine);
    }
  }
  CHECK(kinds.searches > 3);
  CHECK(kinds.swaps > 0);
  CHECK(kinds.open > 3);
}

TEST_CASE("occupancies beyond the model's own reasoning still get a proof") {
  const Machine machine{"m", 2, {{"u", 1}}, {{"c", 0}}};
  const Block block{.instructions = std::vector(3, Instruction{"c", 1, 50'000})};
  const Result result = certify_block(block, machine, {kNoLimits});
  CHECK(result.proof == R"({"bound":"150001","lemmas":[{"by":[[3,150000]],)"
                        R"("steps":[["u",1,149999]]}]})");
}

TEST_CASE("the model explains deductions that rest on the whole of a long occupancy") {
  const Machine machine{"m", 2, {{"u", 2}}, {{"c", 0}}};
  Block block{.instructions = std::vector(13, Instruction{"c"}), .edges = {{9, 2, 4}}};
  block.instructions[5].exit = 3;
  block.instructions[7] = {.class_name = "c", .occupancy = 400, .exit = 2};
  block.instructions[10].occupancy = 300;
  block.instructions[12].exit = 10;
  const Result result = certify_block(block, machine, {{kNoTimeLimit, 1000}});
  CHECK(check_proof(block, machine, result) == "");
}

TEST_CASE("a later try with less work keeps the better bound's proof") {
  int kept = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Case c = random_case(seed, {60, 80});
    const Result first = certify_block(c.block, c.machine, {{kNoTimeLimit, 1000}});
    if (first.proved()) continue;
    const Result second = certify_block(c.block, c.machine, {{kNoTimeLimit, 0}}, &first);
    CHECK(second.lower_bound >= first.lower_bound);
    CHECK(check_proof(c.block, c.machine, second) == "");
    kept += second.proof == first.proof ? 1 : 0;
  }
  CHECK(kept > 3);
}

TEST_CASE("other problems are solved, and say why they have no proof") {
  std::set<std::string> reasons;
  for (unsigned seed = 0; seed < 80; ++seed) {
    const SideShape shape{seed % 4 == 1, seed % 4 == 2, seed % 4 == 3};
    const Case c = seed % 4 == 0
                       ? random_tree(seed, {.most = 6})
                       : with_side_constraints(random_case(seed, {.most = 6}), seed, shape);
    const Result result = certify_block(c.block, c.machine, {kNoLimits});
    CHECK(result.proved());
    CHECK(result.proof.empty() != result.no_proof.empty());
    reasons.insert(result.no_proof);
  }
  CHECK(reasons == std::set<std::string>{"", "proofs do not cover a choice of units",
                                         "proofs do not cover greatest delays",
                                         "proofs do not cover register limits",
                                         "proofs do not cover treegions"});
}

}  // namespace supersched::testing
