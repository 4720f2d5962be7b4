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

PlanRefs plans_of(std::span<const RegionResult> results) {
  PlanRefs plans;
  for (const RegionResult& each : results) plans.emplace_back(each.plan);
  return plans;
}

/// Its instructions count for more the likelier it is to be hot.
std::uint64_t weighted_size(const CodeRegion& region) {
  constexpr int kInLoop = 2;
  constexpr int kWholeLoop = 4;
  constexpr int kLong = 3;  // Long straight code is an unrolled kernel, as a rule.
  constexpr std::size_t kShortestLong = 100;
  const std::size_t size = region.statements.size();
  return size * (region.is_loop()        ? kWholeLoop
                 : size >= kShortestLong ? kLong
                 : region.runs > 1       ? kInLoop
                                         : 1);
}

Reply reply_with(const CodeRegion& region, const Rearranged& found, double seconds) {
  Reply reply{.settled = found.has_settled,
              .stake = region.runs * (found.candidates.back().cost - found.lower_bound)};
  pack(reply.payload, found.before, found.lower_bound, seconds, found.obstacle, found.busiest_unit,
       found.candidates.size());
  for (const Candidate& each : found.candidates)
    pack(reply.payload, each.plan, each.cost, each.growth);
  return reply;
}

std::vector<Candidate> read_reply(std::string_view payload, RegionResult& it) {
  std::size_t count = 0;
  payload =
      unpack(payload, it.before, it.lower_bound, it.seconds, it.obstacle, it.busiest_unit, count);
  std::vector<Candidate> candidates(count);
  for (Candidate& each : candidates) payload = unpack(payload, each.plan, each.cost, each.growth);
  return candidates;
}

Reply reorder_region(const CodeRegion& region, const Machine& machine, const Task& task,
                     const Limits& limits) {
  const Result written = as_written(region.block, machine);
  const Result earlier = task.saved.empty() ? written : parse_result({.text = task.saved}).result;
  const Result result = solve_block(region.block, machine, {.limits = limits}, &earlier);
  // The solver keeps the schedule that it starts from unless it finds a better one.
  const Plan plan =
      result.cycles == written.cycles ? Plan{} : plan_of(result.order, count_of(region.statements));
  Reply reply = reply_with(region,
                           {.before = written.cost.value(),
                            .lower_bound = result.lower_bound.value(),
                            .candidates = {{plan, result.cost.value()}},
                            .has_settled = result.status == Status::kOptimal},
                           result.seconds + earlier.seconds);
  reply.line = result_to_json(region.block.name, machine.name, result).finish();
  return reply;
}

Reply rearrange_region(const Listing& listing, const CodeRegion& region, const Room& room,
                       const Limits& limits) {
  const Stopwatch stopwatch;
  const RegionCode code(listing, region);
  const Rearranged found =
      rearrange(code, region.block, freedom_of(listing, region, code, room), limits);
  return reply_with(region, found, stopwatch.seconds());
}

void adopt(Candidate& candidate, RegionResult& result) {
  result.plan = std::move(candidate.plan);
  result.after = candidate.cost;
  result.growth = candidate.growth;
}

/// The room goes first to the longer loops that save most for each instruction that they add.
void spend_room(std::span<const CodeRegion> regions, std::span<std::vector<Candidate>> candidates,
                Room& room, std::span<RegionResult> results) {
  std::vector<std::tuple<double, std::size_t, Candidate*>> offers;
  for (std::size_t r = 0; r < regions.size(); ++r) {
    for (Candidate& each : candidates[r]) {
      if (each.growth > 0)
        offers.emplace_back(regions[r].runs * (each.cost - results[r].after) / each.growth, r,
                            &each);
    }
  }
  std::ranges::sort(offers);
  for (const auto& [worth, r, candidate] : offers) {
    const Index more = candidate->growth - results[r].growth;
    if (candidate->cost >= results[r].after) continue;
    if (more > room.at(regions[r].statements.front())) {
      results[r].obstacle = Obstacle::kOverlap;
      continue;
    }
    room.take(regions[r].statements.front(), more);
    adopt(*candidate, results[r]);
  }
}

Plan random_order(const CodeRegion& region, const Problem& problem, std::mt19937_64& random) {
  // Waiting lets every order come up, the slow ones too.
  ListState state(problem);
  while (state.running()) {
    state.can_wait() && random() % 3 == 0
        ? state.wait()
        : state.issue(state.ready()[random() % state.ready().size()]);
  }
  return plan_of(state.partial().order, count_of(region.statements));
}

}  // namespace

std::vector<RegionResult> optimize_regions(const SourceFile& source, const OptimizeOptions& options,
                                           const Complaint& failed) {
  const Listing& listing = source.listing;
  Room room(listing, options.growth);
  const Job job{[&](const Task& task) {
    const CodeRegion& region = source.regions[task.index];
    Limits limits = task.limits;
    if (options.effort != kNoWorkLimit)
      limits.work = std::min(limits.work, options.effort * weighted_size(region));
    return options.reorder_only ? reorder_region(region, listing.decoder->machine, task, limits)
                                : rearrange_region(listing, region, room, limits);
  }};
  std::vector<RegionResult> results(source.regions.size());
  std::vector<std::vector<Candidate>> candidates(results.size());
  run_batch(std::ssize(results), options.batch, job, [&](const Outcome& outcome) {
    if (outcome.failed()) return failed(outcome.error);
    candidates[outcome.index] = read_reply(outcome.payload, results[outcome.index]);
    adopt(candidates[outcome.index].front(), results[outcome.index]);
  });
  spend_room(source.regions, candidates, room, results);
  for (const Index r : find_slower_loops(*listing.decoder, source.regions, plans_of(results))) {
    results[r].withdraw("its loop would be slower");
  }
  return results;
}

std::uint64_t effort_within(const SourceFile& source, std::uint64_t steps) {
  std::uint64_t size = 1;
  for (const CodeRegion& region : source.regions) size += weighted_size(region);
  return steps / size;
}

std::vector<RegionResult> shuffle_regions(const SourceFile& source, const OptimizeOptions& options,
                                          std::uint64_t seed) {
  const Listing& listing = source.listing;
  Room room(listing, options.growth);
  std::mt19937_64 random(seed);
  std::vector<RegionResult> results;
  for (const CodeRegion& region : source.regions) {
    RegionResult& it = results.emplace_back();
    if (options.reorder_only) {
      const Problem problem = make_problem(region.block, listing.decoder->machine);
      it.plan = random_order(region, problem, random);
      std::vector<Index> order;
      for (const Step& step : it.plan) order.push_back(step.operation);
      it.before = problem.in_cycles(problem.cost(run_in_order(problem, problem.graph.order())));
      it.after = problem.in_cycles(problem.cost(run_in_order(problem, order)));
      continue;
    }
    const RegionCode code(listing, region);
    Rearranged found =
        rearrange_at_random(code, region.block, freedom_of(listing, region, code, room), random());
    it.before = found.before;
    adopt(found.candidates.front(), it);
    room.take(region.statements.front(), it.growth);
  }
  return results;
}

std::string validated_text(const SourceFile& source, std::span<RegionResult> results,
                           const Complaint& failed) {
  const Listing& listing = source.listing;
  const Cpu& cpu = listing.decoder->cpu();
  const validator::Target target{cpu.triple, cpu.name, fmt::to_string(fmt::join(cpu.features, ",")),
                                 listing.text.include_folders};
  constexpr std::string_view kReason = "its rewrite failed validation";
  const auto report = [&](std::string_view what, const validator::Failure& failure) {
    failed(
        fmt::format("internal error: {} is kept as it was, since its rewrite failed validation "
                    "({}). The output is right. Please report this, with the input",
                    what, failure.reason));
  };
  while (true) {
    const Rewritten rewritten = rewrite(listing, source.regions, plans_of(results));
    if (rewritten.text == listing.text.bytes) return rewritten.text;
    const auto failures =
        llvm_module().validate(listing.text.bytes, rewritten.text, target, listing.promises);
    if (failures.empty()) return rewritten.text;
    bool withdrew = false;
    for (std::size_t r = 0; r < results.size(); ++r) {
      const auto failure = std::ranges::find_if(failures, [&](const validator::Failure& each) {
        return each.first_line <= rewritten.lines[r].second &&
               each.last_line >= rewritten.lines[r].first;
      });
      if (results[r].plan.empty() || failure == failures.end()) continue;
      report("region " + source.regions[r].block.name, *failure);
      results[r].withdraw(kReason);
      withdrew = true;
    }
    if (withdrew) continue;
    report("the whole file", failures.front());
    for (RegionResult& each : results) {
      if (!each.plan.empty()) each.withdraw(kReason);
    }
    return listing.text.bytes;
  }
}

}  // namespace supersched::assembly
