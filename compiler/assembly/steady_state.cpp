#include "compiler/assembly/steady_state.hpp"

#include <algorithm>
#include <deque>
#include <optional>

#include "models/pipeline.hpp"

namespace supersched::assembly {
namespace {

/// The pipeline has settled after the first trips. The others are a multiple of the usual periods.
constexpr int kSettlingTrips = 12;
constexpr int kTimedTrips = 12;
/// Further from a region than this, the rest of a long loop has forgotten its order.
constexpr Index kLongestContext = 256;

using Path = std::vector<const Operation*>;

/// The cycles of the timed trips if the path repeats, or else of running it once.
Cycle cycles_of(const Path& trip, const Decoder& decoder, bool repeats) {
  Block block;
  for (const Operation* each : trip) block.instructions.push_back(each->instruction);
  for (Instruction& each : block.instructions) each.joined = false;
  const Problem problem = make_problem(block, decoder.machine);
  std::vector<Edge> edges;
  for (const Dependence& it : register_dependences(trip, decoder.register_count(), repeats)) {
    const Cycle latency = decoder.latency(*trip[it.from], *trip[it.to], it.hazard, it.reg);
    if (latency > 0) edges.push_back({it.from, it.to, latency});
  }
  // An edge from the last trip starts at an instruction that has not issued again, so one cycle for
  // each instruction serves both kinds.
  Schedule cycles(trip.size());
  PipelineState state(*problem.pipeline);
  Cycle start = 0;
  for (int round = 0; round < (repeats ? kSettlingTrips + kTimedTrips : 1); ++round) {
    if (round == kSettlingTrips) start = cycles.back();
    auto edge = edges.begin();
    for (Index i = 0; i < count_of(trip); ++i) {
      Cycle ready = 1;
      for (; edge != edges.end() && edge->to == i; ++edge) {
        ready = std::max(ready, cycles[edge->from] + edge->latency);
      }
      cycles[i] = state.first_cycle(timing_of(problem, i), ready);
      state.issue(timing_of(problem, i), cycles[i]);
    }
  }
  return cycles.back() - start;
}

/// A function's blocks, in the orders accepted so far.
class LoopTimer {
 public:
  LoopTimer(const AnalysedFunction& owner, const Decoder& decoder)
      : owner_(&owner), decoder_(&decoder), predecessors_(find_predecessors(owner.function)) {
    for (const BasicBlock& block : owner.function.blocks) {
      Path& code = blocks_.emplace_back();
      for (const Operation& it : block.operations) {
        if (!it.instruction.class_name.empty()) code.push_back(&it);
      }
    }
  }

  [[nodiscard]] bool times(const CodeRegion& region) const { return owner_ == region.owner.get(); }

  bool accept(const CodeRegion& region, const Plan& plan) {
    if (owner_->loops.innermost[region.first_block] == kNoLoop || overlaps_trips(plan)) return true;
    const auto own = std::span(blocks_).first(region.last_block + 1).subspan(region.first_block);
    Path written;
    for (const Path& block : own) written.insert(written.end(), block.begin(), block.end());
    std::vector<Path> moved(1);
    for (const Step& step : plan) {
      const Operation* it = written[step.operation];
      moved.back().push_back(
          step.is_respelled() ? &respelled_.emplace_back(step.applied_to(*it, *decoder_)) : it);
      if (it->transfers_control()) moved.emplace_back();
    }
    const std::vector<Index> next = ways_back_to(region.first_block);
    Path before;
    Path after;
    for (Index k = 0; k < count_of(own); ++k) {
      before.insert(before.end(), own[k].begin(), own[k].end());
      after.insert(after.end(), moved[k].begin(), moved[k].end());
      const Index block = region.first_block + k;
      for (const Successor& exit : owner_->function.blocks[block].targets()) {
        if (next[exit.block] == kAbsent || (exit.block == block + 1 && block < region.last_block))
          continue;
        const Path rest = path_from(exit.block, region.first_block, next);
        if (cycles_with(after, rest) > cycles_with(before, rest)) return false;
      }
    }
    std::ranges::move(std::span(moved).first(own.size()), own.begin());
    return true;
  }

 private:
  /// For each block of the start's loop, the next one on a shortest way to the start; else kAbsent.
  [[nodiscard]] std::vector<Index> ways_back_to(Index start) const {
    std::vector<Index> next(blocks_.size(), kAbsent);
    next[start] = start;
    for (std::deque<Index> pending{start}; !pending.empty(); pending.pop_front()) {
      for (const Index before : predecessors_[pending.front()]) {
        if (next[before] != kAbsent ||
            !owner_->loops.contains(owner_->loops.innermost[start], before))
          continue;
        next[before] = pending.front();
        pending.push_back(before);
      }
    }
    return next;
  }

  [[nodiscard]] Path path_from(Index block, Index end, std::span<const Index> next) const {
    Path path;
    for (; block != end; block = next[block])
      path.insert(path.end(), blocks_[block].begin(), blocks_[block].end());
    if (count_of(path) > 2 * kLongestContext) {
      path.erase(path.begin() + kLongestContext, path.end() - kLongestContext);
    }
    return path;
  }

  [[nodiscard]] Cycle cycles_with(Path trip, const Path& rest) const {
    trip.insert(trip.end(), rest.begin(), rest.end());
    return cycles_of(trip, *decoder_, true);
  }

  const AnalysedFunction* owner_;
  const Decoder* decoder_;
  Predecessors predecessors_;
  std::vector<Path> blocks_;
  std::deque<Operation> respelled_;
};

}  // namespace

std::vector<Index> find_slower_loops(const Decoder& decoder, std::span<const CodeRegion> regions,
                                     const PlanRefs& plans) {
  std::vector<Index> slower;
  std::optional<LoopTimer> timer;
  for (Index r = 0; r < count_of(regions); ++r) {
    if (plans[r].get().empty()) continue;
    if (!timer || !timer->times(regions[r])) timer.emplace(*regions[r].owner, decoder);
    if (!timer->accept(regions[r], plans[r])) slower.push_back(r);
  }
  return slower;
}

Cycle cycles_of_trips(const RegionCode& code, const Plan& plan, int trips) {
  std::vector<std::optional<Operation>> operations(plan.size());
  Path path;
  for (const Index k : path_through(plan, trips)) {
    const Step& step = plan[k];
    if (!operations[k]) {
      operations[k] = step.kind == Step::Kind::kCopy
                          ? code.decoder->copy(step.from, step.to)
                          : step.applied_to(code.operations[step.operation], *code.decoder);
    }
    path.push_back(&*operations[k]);
  }
  return cycles_of(path, *code.decoder, false);
}

}  // namespace supersched::assembly
