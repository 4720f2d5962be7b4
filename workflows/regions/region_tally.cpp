#include "workflows/regions/region_tally.hpp"

#include <algorithm>

#include "compiler/regions/scheduled_code.hpp"
#include "solver/schedule_block.hpp"
#include "solver/solve_block.hpp"

namespace supersched {
namespace {

/// For one entry, on average. Speculation adds none: each counts where the program has it.
double useful_instructions(const Region& region) {
  double count = 0;
  for (const Operation& operation : region.operations) {
    if (operation.instruction.marker || operation.is_repair) continue;
    count += region.nodes[operation.instruction.node].probability;
  }
  return count;
}

std::int64_t count_copies(const Region& region) {
  return std::ranges::count(region.operations, true, &Operation::is_repair);
}

}  // namespace

RegionTally& RegionTally::operator+=(const RegionTally& other) {
  useful_instructions += other.useful_instructions;
  heuristic_cycles += other.heuristic_cycles;
  best_cycles += other.best_cycles;
  least_cycles += other.least_cycles;
  size_before += other.size_before;
  size_after += other.size_after;
  copies_made += other.copies_made;
  copies_kept += other.copies_kept;
  regions += other.regions;
  executed += other.executed;
  proved += other.proved;
  return *this;
}

RegionTally tally_regions(const Function& function, const RegionKind& kind, const Machine& machine,
                          const Heuristic& heuristic, const Limits& limits) {
  FormedFunction formed = form_function(function, kind, machine);
  RegionTally tally{.size_before = function.operation_count(), .regions = count_of(formed.regions)};
  for (std::size_t k = 0; k < formed.regions.size(); ++k) {
    Region& region = formed.regions[k];
    const Block& block = formed.blocks[k];
    const Result quick = schedule_block(block, machine, heuristic);
    // A region of empty blocks takes no cycle, though its markers need one to stand in.
    if (const double useful = block.frequency * useful_instructions(region); useful > 0) {
      const Result exact = solve_block(block, machine, {.limits = limits}, &quick);
      tally += {.useful_instructions = useful,
                .heuristic_cycles = block.frequency * quick.cost.value_or(0),
                .best_cycles = block.frequency * exact.cost.value_or(0),
                .least_cycles = block.frequency * exact.lower_bound.value_or(0),
                .executed = 1,
                .proved = exact.status == Status::kOptimal ? 1 : 0};
    }
    tally.copies_made += count_copies(region);
    apply_schedule(region, quick);
    tally.copies_kept += count_copies(region);
  }
  tally.size_after = formed.function.operation_count() + tally.copies_kept;
  return tally;
}

}  // namespace supersched
