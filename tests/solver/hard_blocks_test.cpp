// Real blocks have hundreds of nodes and much symmetry, and reach what small random ones do not.
// A checked build holds every deduction on them against a stored optimal schedule.
#include "formats/block_file.hpp"
#include "formats/builtin_machines.hpp"
#include "formats/result_file.hpp"
#include "tests/support/small_cases.hpp"

namespace supersched::testing {

TEST_CASE("no deduction cuts off the known optimum of a real hard block, on any machine") {
  int searched = 0;
  int proved = 0;
  for (const std::string name : {"ideal-1", "ideal-2", "ideal-4", "ideal-6", "realistic-1",
                                 "realistic-2", "realistic-4", "realistic-6"}) {
    const Machine& machine = *find_builtin_machine(name);
    const std::string file = name + ".jsonl.zst";
    const ResultFile optima(SUPERSCHED_SOURCE_DIR "/instances/hard-optima/" + file, name);
    const std::vector paths{SUPERSCHED_SOURCE_DIR "/instances/hard/" + file};
    Index index = 0;
    for (const Block& block : read_blocks(paths)) {
      const std::optional<ResultLine> optimum = optima.find(index++, block.name);
      if (!optimum || block.instructions.size() > 400) continue;
      INFO(name, " ", block.name);
      Problem problem = make_problem(block, machine);
      problem.known_schedule = problem.for_all_nodes(optimum->result.cycles);
      require_valid({block, machine}, problem, problem.known_schedule);
      const Cost cost = problem.cost(problem.known_schedule);

      const Solution solution =
          solve(problem, {.limits = {kNoTimeLimit, 20'000}, .gecode_only = index % 3 == 0});
      require_valid({block, machine}, problem, solution.schedule);
      CHECK((solution.lower_bound <= cost && cost <= solution.cost));
      ++searched;
      proved += solution.proved() ? 1 : 0;
    }
  }
  CHECK(searched > 250);
  CHECK(proved > 150);
}

TEST_CASE("chains of multiplies and carries are proved in few steps, by packing and by sections") {
  const Machine& machine = *find_builtin_machine("realistic-6");
  const std::vector<std::string> paths{SUPERSCHED_SOURCE_DIR
                                       "/instances/hard/realistic-6.jsonl.zst"};
  const std::vector<Block> blocks = read_blocks(paths);
  for (const auto& [name, optimum] :
       {std::pair{"fe25519_mul/pre0", 139}, {"ge25519_p1p1_to_p2/pre0", 415}}) {
    const Block& block =
        *std::ranges::find(blocks, std::string("sodium/ed25519_ref10/") + name, &Block::name);
    const Problem problem = make_problem(block, machine);
    require_optimum({block, machine}, problem, solve(problem, {.limits = {kNoTimeLimit, 150'000}}),
                    optimum);
  }
}

}  // namespace supersched::testing
