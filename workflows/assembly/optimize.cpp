#include "workflows/assembly/optimize.hpp"

#include <random>

#include <fmt/format.h>

#include "compiler/assembly/rewriter.hpp"
#include "compiler/assembly/steady_state.hpp"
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

Order without_markers(const CodeRegion& region, Order order) {
  std::erase_if(order, [&](Index i) { return i >= count_of(region.statements); });
  return order;
}

std::vector<Order> orders_of(std::span<const Reordering> reorderings) {
  std::vector<Order> orders;
  for (const Reordering& each : reorderings) orders.push_back(each.order);
  return orders;
}

Reply optimize_region(const CodeRegion& region, const Machine& machine, const Task& task) {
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
       reply.settled, faster ? without_markers(region, result.order) : Order{});
  return reply;
}

}  // namespace

std::vector<Reordering> optimize_regions(const SourceFile& source, const BatchOptions& options,
                                         const std::function<void(std::string_view)>& failed) {
  const Machine& machine = source.listing.decoder->machine();
  std::vector<Reordering> reorderings(source.regions.size());
  const Job job{
      [&](const Task& task) { return optimize_region(source.regions[task.index], machine, task); }};
  run_batch(std::ssize(reorderings), options, job, [&](const Outcome& outcome) {
    if (outcome.failed()) return failed(outcome.error);
    Reordering& it = reorderings[outcome.index];
    unpack(outcome.payload, it.before, it.after, it.lower_bound, it.seconds, it.optimal, it.order);
  });
  for (const Index r :
       find_slower_loops(*source.listing.decoder, source.regions, orders_of(reorderings))) {
    reorderings[r].withdraw("its loop would be slower");
  }
  return reorderings;
}

std::vector<Reordering> shuffle_regions(const SourceFile& source, std::uint64_t seed) {
  const Machine& machine = source.listing.decoder->machine();
  std::mt19937_64 random(seed);
  std::vector<Reordering> reorderings;
  for (const CodeRegion& region : source.regions) {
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
                           .order = without_markers(region, state.partial().order)});
  }
  return reorderings;
}

std::string validated_text(const SourceFile& source, std::span<Reordering> reorderings,
                           const validator::Promises& promises,
                           const std::function<void(std::string_view)>& failed) {
  const Listing& listing = source.listing;
  const Cpu& cpu = listing.decoder->cpu();
  const validator::Target target{cpu.triple, cpu.name, fmt::to_string(fmt::join(cpu.features, ",")),
                                 listing.text.include_folders};
  constexpr std::string_view kReason = "its new order failed validation";
  const auto report = [&](std::string_view what, const validator::Failure& failure) {
    failed(
        fmt::format("internal error: {} is kept as it was, since its rewrite failed validation "
                    "({}). The output is right. Please report this, with the input",
                    what, failure.reason));
  };
  while (true) {
    const Rewritten rewritten = rewrite(listing, source.regions, orders_of(reorderings));
    if (rewritten.text == listing.text.bytes) return rewritten.text;
    const auto failures =
        llvm_module().validate(listing.text.bytes, rewritten.text, target, promises);
    if (failures.empty()) return rewritten.text;
    bool withdrew = false;
    for (std::size_t r = 0; r < reorderings.size(); ++r) {
      const auto failure = std::ranges::find_if(failures, [&](const validator::Failure& each) {
        return each.first_line <= rewritten.lines[r].second &&
               each.last_line >= rewritten.lines[r].first;
      });
      if (reorderings[r].order.empty() || failure == failures.end()) continue;
      report("region " + source.regions[r].block.name, *failure);
      reorderings[r].withdraw(kReason);
      withdrew = true;
    }
    if (withdrew) continue;
    report("the whole file", failures.front());
    for (Reordering& each : reorderings) {
      if (!each.order.empty()) each.withdraw(kReason);
    }
    return listing.text.bytes;
  }
}

}  // namespace supersched::assembly
