#include "workflows/regions/region_jobs.hpp"

#include "compiler/regions/function_file.hpp"
#include "formats/block_file.hpp"
#include "solver/schedule_block.hpp"
#include "solver/solve_block.hpp"
#include "workflows/batch/payload.hpp"
#include "workflows/regions/schedule_function.hpp"

namespace supersched {

Job region_blocks_job(const RegionKind& kind, const Machine& machine) {
  return {[kind, &machine](const Task& task) {
    const FormedFunction formed =
        form_function(parse_function(task.record, machine), kind, machine);
    Reply reply;
    for (const Block& block : formed.blocks) (reply.payload += block_to_json(block)) += '\n';
    return reply;
  }};
}

Job scheduled_function_job(const RegionKind& kind, const Machine& machine,
                           const std::optional<Heuristic>& heuristic) {
  return {[kind, &machine, &heuristic](const Task& task) {
    const Function scheduled =
        schedule_function(form_function(parse_function(task.record, machine), kind, machine),
                          [&](const Block& block) {
                            return heuristic ? schedule_block(block, machine, *heuristic)
                                             : solve_block(block, machine, {.limits = task.limits});
                          });
    return Reply{.payload = function_to_json(scheduled) + '\n'};
  }};
}

Job region_tally_job(std::span<const RegionKind> kinds, const Machine& machine,
                     const Heuristic& heuristic) {
  return {[kinds, &machine, &heuristic](const Task& task) {
    const Function function = parse_function(task.record, machine);
    std::vector<RegionTally> tallies;
    tallies.reserve(kinds.size());
    for (const RegionKind& kind : kinds) {
      tallies.push_back(tally_regions(function, kind, machine, heuristic, task.limits));
    }
    Reply reply;
    pack(reply.payload, function.group, tallies);
    return reply;
  }};
}

void add_tallies(const Outcome& outcome, RegionStudy& study) {
  std::string program;
  std::vector<RegionTally> tallies;
  unpack(outcome.payload, program, tallies);
  study.add(program, tallies);
}

}  // namespace supersched
