#include "workflows/regions/schedule_function.hpp"

#include <algorithm>
#include <map>
#include <random>

#include <doctest/doctest.h>

#include "compiler/regions/function_file.hpp"
#include "formats/builtin_machines.hpp"
#include "formats/model_file.hpp"
#include "formats/record_reader.hpp"
#include "models/graph.hpp"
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

/// Counts the moves that no other kind of region makes without copies.
struct Moves {
  int into_merge_points = 0;
  int out_of_merge_points = 0;

  void add(const Function& before, const Function& after) {
    const Predecessors predecessors = find_predecessors(before);
    std::map<std::string, Index> homes;
    for (Index b = 0; b < count_of(before.blocks); ++b) {
      for (const Operation& it : before.blocks[b].operations) homes[it.instruction.op] = b;
    }
    for (Index b = 0; b < count_of(after.blocks); ++b) {
      for (const Operation& it : after.blocks[b].operations) {
        const Index home = homes.at(it.instruction.op);
        if (home != b && predecessors[b].size() > 1 && predecessors[home].size() < 2) {
          ++into_merge_points;
        }
        if (home != b && predecessors[home].size() > 1 && predecessors[b].size() < 2) {
          ++out_of_merge_points;
        }
      }
    }
  }
};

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

TEST_CASE("so does one whose code has moved up and down its dominator paths") {
  constexpr std::array kMachines{"eight-aggr", "eight-cons", "realistic-2", "ideal-4", "ideal-1"};
  Moves moves;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const Machine& machine = *find_builtin_machine(kMachines.at(seed % kMachines.size()));
    const std::string text = seed % 4 == 0 ? random_function(seed) : random_nested_function(seed);
    const Function original = parse_function({.text = text}, machine);
    const Heuristic heuristic = seed % 3 == 0 ? find_heuristic("dhasy") : random_choices(seed);
    const Function scheduled = schedule_function(
        form_function(original, kDominatorPaths, machine), [&](const Block& block) {
          return seed % 7 == 0 ? solve_block(block, machine, {.limits = {kNoTimeLimit, 2000}})
                               : schedule_block(block, machine, heuristic);
        });
    INFO("seed ", seed, "\n", text, "\n", function_to_json(scheduled));
    REQUIRE(scheduled.operation_count() == original.operation_count());
    moves.add(original, scheduled);
    for (std::uint64_t input = 0; input < 12; ++input) {
      REQUIRE(interpret(scheduled, input, machine.speculate_loads, Checkpoints::kLoops) ==
              interpret(original, input, machine.speculate_loads, Checkpoints::kLoops));
    }
  }
  CHECK(moves.into_merge_points > 100);
  CHECK(moves.out_of_merge_points > 100);
}

TEST_CASE("a region's values forbid no order that its edges allow") {
  const Machine& machine = *find_builtin_machine("eight-cons");
  int uses = 0;
  for (unsigned seed = 0; seed < 400; ++seed) {
    const std::string text = seed % 2 == 0 ? random_function(seed) : random_nested_function(seed);
    const RegionKind& kind = kRegionKinds.at(seed % kRegionKinds.size());
    INFO("seed ", seed, "\n", text);
    for (Block block :
         form_function(parse_function({.text = text}, machine), kind, machine).blocks) {
      const std::vector<Value> values = std::exchange(block.values, {});
      const Graph graph(count_of(block.instructions), edges_with_implied(block, exits_of(block)));
      for (const Value& value : values) {
        for (const Index use : value.def ? value.uses : std::vector<Index>{}) {
          std::vector<Cycle> distances(block.instructions.size(), -1);
          distances[use] = 0;
          graph.raise_backwards(distances);
          REQUIRE(*value.def < use);
          REQUIRE(distances[*value.def] >= 0);
          ++uses;
        }
      }
    }
  }
  CHECK(uses > 1000);
}

TEST_CASE("the scheduled functions of a real program compute what the originals do") {
  const Machine& machine = *find_builtin_machine("eight-cons");
  const Heuristic heuristic = find_heuristic("treegion");
  const std::array<std::string, 1> file{SUPERSCHED_SOURCE_DIR
                                        "/instances/functions/zlib.jsonl.zst"};
  for_each_record(file, [&](const Record& record) {
    const Function original = parse_function(record, machine);
    for (const auto& [kind, checkpoints] : {std::pair(kDuplicatedTreegions, Checkpoints::kBranches),
                                            std::pair(kDominatorPaths, Checkpoints::kLoops)}) {
      const Function scheduled = schedule_function(
          form_function(original, kind, machine),
          [&](const Block& block) { return schedule_block(block, machine, heuristic); });
      INFO(original.name, " as ", kind.name);
      for (std::uint64_t input = 0; input < 20; ++input) {
        REQUIRE(interpret(scheduled, input, true, checkpoints) ==
                interpret(original, input, true, checkpoints));
      }
    }
  });
}

}  // namespace supersched::testing
