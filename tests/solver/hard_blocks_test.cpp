// Real blocks have hundreds of nodes and much symmetry, and reach what small random ones do not.
#include <map>

#include "formats/block_file.hpp"
#include "formats/builtin_machines.hpp"
#include "formats/json.hpp"
#include "formats/record_reader.hpp"
#include "tests/solver/small_cases.hpp"

namespace supersched::testing {
namespace {

constexpr double kTolerance = 1e-7;

std::vector<std::string> instances(const std::string& path) {
  return {SUPERSCHED_SOURCE_DIR "/instances/" + path};
}

/// For each block, the lower bound and the cost that other solvers reached.
std::map<std::string, std::vector<double>> reference_for(const std::string& machine) {
  std::map<std::string, std::vector<double>> reference;
  for_each_record(instances("reference.jsonl.zst"), [&](const Record& record) {
    const JsonDocument document(record);
    std::vector<double>& range =
        reference[std::string(document.root().find("name").value().text())];
    for (const Json end : document.root().find(machine).value().items())
      range.push_back(end.number());
  });
  return reference;
}

}  // namespace

TEST_CASE("the hard blocks of realistic-4 agree with the reference") {
  const Machine& machine = *find_builtin_machine("realistic-4");
  const auto reference = reference_for(machine.name);
  int proved = 0;
  for (const Block& block : read_blocks(instances("hard/realistic-4.jsonl.zst"))) {
    if (block.instructions.size() > 500) continue;
    INFO(block.name);
    const Problem problem = make_problem(block, machine);
    const Solution solution = solve(problem, {.limits = {kNoTimeLimit, 25'000}});
    require_valid({block, machine}, problem, solution.schedule);
    CHECK(problem.in_cycles(solution.lower_bound) <= reference.at(block.name)[1] + kTolerance);
    CHECK(problem.in_cycles(solution.cost) >= reference.at(block.name)[0] - kTolerance);
    proved += solution.proved() ? 1 : 0;
    // This one has a schedule of 53 cycles, one fewer than the reference knows.
    if (block.name.ends_with("jpeg_idct_14x14/pre2")) {
      const Solution longer = solve(problem, {.limits = {kNoTimeLimit, 400'000}});
      CHECK(problem.in_cycles(longer.lower_bound) <= 53);
    }
  }
  CHECK(proved >= 20);
}

}  // namespace supersched::testing
