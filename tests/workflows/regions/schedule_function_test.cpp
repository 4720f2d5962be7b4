#include "workflows/regions/schedule_function.hpp"

#include <algorithm>
#include <random>

#include <doctest/doctest.h>

#include "compiler/regions/function_file.hpp"
#include "formats/builtin_machines.hpp"
#include "formats/model_file.hpp"
#include "formats/record_reader.hpp"
#include "solver/schedule_block.hpp"
#include "solver/solve_block.hpp"
#include "tests/workflows/regions/interpreter.hpp"

namespace supersched::testing {
namespace {

/// Good schedules are much alike. Random ones try what the graph allows.
Heuristic random_choices(unsigned seed) {
  return {.chooser = [seed](const Problem&) -> Chooser {
    return [engine = std::mt19937(seed)](const ListState&, std::span<const Index> ready) mutable {
      return engine() % 4 == 0 ? std::nullopt : std::optional(ready[engine() % ready.size()]);
    };
  }};
}

std::int64_t copies_in(const std::vector<Operation>& operations) {
  return std::ranges::count(operations, true, &Operation::is_repair);
}

}  // namespace

TEST_CASE("a scheduled function computes what the original does") {
  constexpr std::array kMachines{"eight-aggr", "eight-cons", "realistic-2", "ideal-4"};
  const std::array kinds{kBasicBlocks, kLinearRegions, kSuperblocks, kTreegions,
                         RegionKind{"duplicated", Growth::kAll, 3}};
  std::int64_t copies_made = 0;
  std::int64_t copies_kept = 0;
  std::size_t blocks_added = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    const Machine& machine = *find_builtin_machine(kMachines.at(seed % kMachines.size()));
    const RegionKind& kind = kinds.at(seed % kinds.size());
    const std::string text = random_function(seed);
    const Function original = parse_function({.text = text}, machine);
    const Heuristic heuristic = seed % 3 == 0 ? find_heuristic("treegion") : random_choices(seed);
    FormedFunction formed = form_function(original, kind, machine);
    REQUIRE(static_cast<double>(formed.function.operation_count()) <=
            kind.max_growth * static_cast<double>(original.operation_count()));
    for (const Region& region : formed.regions) copies_made += copies_in(region.operations);
    const Function scheduled = schedule_function(std::move(formed), [&](const Block& block) {
      return seed % 7 == 0 ? solve_block(block, machine, {.limits = {kNoTimeLimit, 2000}})
                           : schedule_block(block, machine, heuristic);
    });
    for (const BasicBlock& block : scheduled.blocks) copies_kept += copies_in(block.operations);
    blocks_added += scheduled.blocks.size() - original.blocks.size();

    const std::string written = function_to_json(scheduled);
    const Function reread = parse_function({.text = written}, machine);
    INFO("seed ", seed, "\n", text, "\n", written);
    for (std::uint64_t input = 0; input < 12; ++input) {
      REQUIRE(interpret(reread, input, machine.speculate_loads) ==
              interpret(original, input, machine.speculate_loads));
    }
  }
  CHECK(blocks_added > 500);
  CHECK(copies_kept > 100);
  CHECK(copies_kept < copies_made);
}

TEST_CASE("so do the functions of a real program") {
  const Machine& machine = *find_builtin_machine("eight-cons");
  const Heuristic heuristic = find_heuristic("treegion");
  const std::array<std::string, 1> file{SUPERSCHED_SOURCE_DIR
                                        "/instances/functions/zlib.jsonl.zst"};
  for_each_record(file, [&](const Record& record) {
    const Function original = parse_function(record, machine);
    const Function scheduled = schedule_function(
        form_function(original, kDuplicatedTreegions, machine),
        [&](const Block& block) { return schedule_block(block, machine, heuristic); });
    INFO(original.name);
    for (std::uint64_t input = 0; input < 20; ++input) {
      REQUIRE(interpret(scheduled, input, true) == interpret(original, input, true));
    }
  });
}

}  // namespace supersched::testing
