#include "workflows/assembly/optimize.hpp"

#include <random>

#include "compiler/assembly/rewriter.hpp"
#include "formats/result_file.hpp"
#include "heuristics/list_scheduler.hpp"
#include "models/pipeline_order.hpp"
#include "models/validation.hpp"
#include "solver/solve_block.hpp"
#include "workflows/batch/payload.hpp"

namespace supersched::assembly {
namespace {

Result as_written(const Block& block, const Machine& machine) {
  validate(block);
  const Problem problem = make_problem(block, machine);
  return checked_result(block, machine, problem, run_in_order(problem, problem.graph.order()));
}

Reply optimize_region(const Region& region, const Machine& machine, const Task& task) {
  const Result written = as_written(region.block, machine);
  const Result earlier = task.saved.empty() ? written : parse_result({.text = task.saved}).result;
  const Result result = solve_block(region.block, machine, {.limits = task.limits}, &earlier);
  const double cost = result.cost.value();
  const double bound = result.lower_bound.value();
  Reply reply{.line = result_to_json(region.block.name, machine.name, result).finish(),
              .settled = result.status == Status::kOptimal,
              .stake = region.block.frequency * (cost - bound)};
  // The solver keeps the schedule that it starts from unless it finds a better one.
  const bool faster = result.cycles != written.cycles;
  pack(reply.payload, written.cost.value(), cost, bound, result.seconds + earlier.seconds,
       reply.settled, faster ? lines_in_order(region, result.order) : std::vector<Index>{});
  return reply;
}

}  // namespace

std::vector<Reordering> optimize_regions(const SourceFile& source, const BatchOptions& options,
                                         const std::function<void(std::string_view)>& failed) {
  const Machine& machine = source.listing->decoder.machine();
  std::vector<Reordering> reorderings(source.regions.size());
  const Job job{
      [&](const Task& task) { return optimize_region(source.regions[task.index], machine, task); }};
  run_batch(std::ssize(reorderings), options, job, [&](const Outcome& outcome) {
    if (outcome.failed()) return failed(outcome.error);
    Reordering& it = reorderings[outcome.index];
    unpack(outcome.payload, it.before, it.after, it.lower_bound, it.seconds, it.optimal, it.lines);
  });
  return reorderings;
}

std::vector<Reordering> shuffle_regions(const SourceFile& source, std::uint64_t seed) {
  const Machine& machine = source.listing->decoder.machine();
  std::mt19937_64 random(seed);
  std::vector<Reordering> reorderings;
  for (const Region& region : source.regions) {
    const Problem problem = make_problem(region.block, machine);
    // Waiting lets every order come up, the slow ones too.
    ListState state(problem);
    while (state.running()) {
      state.can_wait() && random() % 3 == 0
          ? state.wait()
          : state.issue(state.ready()[random() % state.ready().size()]);
    }
    const auto cost_of = [&](const Schedule& cycles) {
      return problem.in_cycles(problem.cost(cycles));
    };
    reorderings.push_back({.before = cost_of(run_in_order(problem, problem.graph.order())),
                           .after = cost_of(state.cycles()),
                           .lines = lines_in_order(region, state.partial().order)});
  }
  return reorderings;
}

std::string rewritten_text(const SourceFile& source, std::span<const Reordering> reorderings,
                           bool repeat_locations) {
  Rewriter rewriter(*source.listing);
  for (std::size_t r = 0; r < reorderings.size(); ++r) {
    if (!reorderings[r].lines.empty()) rewriter.reorder(source.regions[r], reorderings[r].lines);
  }
  return rewriter.text(repeat_locations);
}

}  // namespace supersched::assembly
