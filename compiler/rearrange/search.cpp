#include "compiler/rearrange/search.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/assembly/steady_state.hpp"
#include "compiler/rearrange/annealer.hpp"
#include "compiler/rearrange/layout.hpp"
#include "compiler/rearrange/region_bounds.hpp"
#include "models/checked.hpp"
#include "solver/solve_block.hpp"

namespace supersched::assembly {
namespace {

/// How far a loop's trips may overlap, and how often it is unrolled for the registers' sake.
struct Shape {
  int stages;
  int copies;

  /// The prologue, the kernel's further copies and the epilogues, if all stages are equally full.
  [[nodiscard]] Index growth(Index size) const {
    const int partial = std::max(stages - 2, 0);
    return size * (copies - 1) + size * (stages - 1) * (1 + copies) / 2 +
           size * partial * (partial + 1) / 2;
  }
};
constexpr std::array kShapes{Shape{1, 1}, Shape{2, 1}, Shape{3, 1},
                             Shape{3, 2}, Shape{4, 3}, Shape{5, 4}};
static_assert(kShapes.back().stages <= kMostStages);

/// Rounds of annealing double from so many moves for each operation, up to so many.
constexpr std::int64_t kFirstRound = 32;
constexpr std::int64_t kLastRound = 1 << 15;
/// The search ends after so many rounds without a gain. A loop is worth more of them.
constexpr int kPatience = 4;
constexpr int kLoopPatience = 6;
/// A region that is less than this share above its bound gets only its part of the work.
constexpr double kWideGap = 0.2;
/// Each exact solve may take this part of the work.
constexpr std::uint64_t kSolverShare = 8;
constexpr std::uint64_t kMostSolverSteps = 100'000;
/// Longer code must save this share of the cycles.
constexpr double kLeastGain = 0.05;

Candidate candidate_of(const RegionModel& model, Timed timed, Budget& budget) {
  Assignment(model, timed.arrangement, budget).prefer_written();
  Plan plan = lay_out(model, timed.arrangement);
  const auto labels = std::ranges::count(plan, Step::Kind::kLabel, &Step::kind);
  const auto growth = static_cast<Index>(std::ssize(plan) - labels - model.size());
  return {std::move(plan), timed.cost, growth};
}

class RegionSearch {
 public:
  RegionSearch(const RegionCode& code, const Block& block, const Freedom& freedom,
               const Limits& limits)
      : block_(block),
        freedom_(freedom),
        model_(code, freedom.spare, block),
        budget_(limits),
        written_(model_) {}

  Rearranged run() {
    best_.push_back(Annealer(model_, written_, 1, budget_, 0).best());
    Rearranged result{.before = best_[0].cost};
    const RegionBounds bounds(model_);
    if (model_.code.is_loop) bound_ = proved_ = bounds.greatest();
    if (!is_done(0)) start_from_exact_orders();
    for (const Shape& shape : std::span(kShapes).subspan(1)) {
      if (shape.growth(model_.size()) <= freedom_.growth) best_.push_back(best_[0]);
    }
    result.has_settled = anneal_in_rounds();
    result.lower_bound = proved_;
    result.candidates = candidates(result.before);
    // A loop is timed over a few trips, which may be a little faster than the long run.
    if (result.candidates.back().cost < proved_ - (model_.code.is_loop ? 1 : kSameCost)) {
      throw InternalError("a region's lower bound is above its code's cycles");
    }
    result.obstacle = obstacle(bounds, result.candidates.back().cost);
    result.busiest_unit = bounds.unit;
    return result;
  }

 private:
  [[nodiscard]] bool is_done(std::size_t shape) const {
    return best_[shape].cost <= bound_ + kSameCost;
  }

  /// Solves one trip with these dependences, and imitates the order.
  Result imitate_best(const Block& block) {
    Limits limits = budget_.limits();
    limits.work = std::min(limits.work / kSolverShare, kMostSolverSteps);
    limits.seconds /= kSolverShare;
    Result result = solve_block(block, model_.code.decoder->machine, {.limits = limits});
    if (!model_.code.is_loop && result.cost.value() >= best_[0].cost - kSameCost) return result;
    Annealer annealer(model_, written_, 1, budget_, 0);
    annealer.imitate(result.order);
    if (annealer.best().cost < best_[0].cost) best_[0] = annealer.best();
    return result;
  }

  void start_from_exact_orders() {
    std::vector<Dependence> within;
    std::ranges::copy_if(model_.graph.dependences, std::back_inserter(within),
                         [](const Dependence& it) { return it.distance == 0; });
    const auto block_of = [&] {
      Block block = model_.code.to_block(within);
      block.instructions = block_.instructions;
      return block;
    };
    if (!model_.code.is_loop) {
      const Block block = block_of();
      const Result relaxed = imitate_best(block);
      bound_ = proved_ = relaxed.lower_bound.value();
      cost_with_any_registers_ = relaxed.cost.value();
      // That block lacks an access's wait for an increment. Where units are picked in turn a wait
      // can pay, so only the bounds that need no search hold then.
      const auto waits = [](const auto& passable) { return !passable.empty(); };
      if (model_.problem.pipeline->picks && std::ranges::any_of(model_.graph.passable, waits)) {
        proved_ = bound_block(block, model_.code.decoder->machine).lower_bound.value();
      }
    }
    if (is_done(0)) return;
    // The flags cannot be renamed, so an order that keeps their values apart is easier to imitate.
    const std::size_t count = within.size();
    std::ranges::copy_if(model_.code.dependences(), std::back_inserter(within),
                         [&](const Dependence& it) {
                           return model_.code.is_loop && it.reg == kNoRegister
                                      ? it.hazard == Hazard::kControl
                                      : it.reg >= kNumberedRegisters && it.hazard != Hazard::kTrue;
                         });
    if (within.size() > count) imitate_best(block_of());
    if (!is_done(0)) imitate_best(block_);
  }

  /// Returns false if the limits end it.
  bool anneal_in_rounds() {
    int idle = 0;
    for (std::int64_t moves = kFirstRound;
         moves <= kLastRound && idle++ < (model_.code.is_loop ? kLoopPatience : kPatience);
         moves *= 2) {
      for (std::size_t s = 0; s < best_.size(); ++s) {
        if (budget_.exhausted()) return false;
        if (s > 0 && best_[s - 1].cost < best_[s].cost && best_[s - 1].arrangement.copies == 1)
          best_[s] = best_[s - 1];
        const double gap = 1 - bound_ / best_[s > 0 ? s - 1 : 0].cost;
        if (is_done(s) || (s > 0 && gap < kLeastGain)) break;
        if (s == 0 && static_cast<double>(budget_.steps()) >
                          gap / kWideGap * static_cast<double>(budget_.limits().work))
          return true;
        const auto [stages, copies] = kShapes.at(s);
        const Arrangement& start = best_[s].arrangement;
        Annealer annealer(model_, start.copies == copies ? start : start.unrolled(copies), stages,
                          budget_, moves + s);
        annealer.anneal(moves * model_.size(), bound_);
        if (annealer.best().cost >= best_[s].cost - kSameCost) continue;
        best_[s] = annealer.best();
        idle = 0;
      }
    }
    return true;
  }

  std::vector<Candidate> candidates(double before) {
    const bool gains = best_[0].cost < before - kSameCost;
    std::vector<Candidate> found{gains ? candidate_of(model_, best_[0], budget_)
                                       : Candidate{{}, before}};
    const auto short_run = [&](const Plan& plan) {
      return cycles_of_trips(model_.code, plan.empty() ? lay_out(model_, written_) : plan,
                             freedom_.trips);
    };
    std::optional<Cycle> short_run_of_first;
    for (const Timed& it : std::span(best_).subspan(1)) {
      if (it.cost > (1 - kLeastGain) * found.back().cost) continue;
      Candidate longer = candidate_of(model_, it, budget_);
      if (longer.growth > freedom_.growth) continue;
      if (!short_run_of_first) short_run_of_first = short_run(found.front().plan);
      const Cycle cycles = short_run(longer.plan);
      if (cycles >= *short_run_of_first) continue;
      std::erase_if(found, [&](const Candidate& each) { return each.growth >= longer.growth; });
      if (found.empty()) short_run_of_first = cycles;
      found.push_back(std::move(longer));
    }
    return found;
  }

  [[nodiscard]] Obstacle obstacle(const RegionBounds& bounds, double cost) const {
    if (!model_.code.is_loop)
      return obstacle_in_straight_code(bounds, cost, cost_with_any_registers_);
    return obstacle_in_loop(model_, bounds, cost,
                            std::ranges::min_element(best_, {}, &Timed::cost)->arrangement,
                            best_.size() == kShapes.size());
  }

  const Block& block_;
  const Freedom& freedom_;
  RegionModel model_;
  Budget budget_;
  Arrangement written_;
  std::vector<Timed> best_;  // There is one for each shape that there is room for.
  double bound_ = 0;         // The search ends there.
  double proved_ = 0;
  double cost_with_any_registers_ = 0;
};

}  // namespace

Rearranged rearrange(const RegionCode& code, const Block& block, const Freedom& freedom,
                     const Limits& limits) {
  return RegionSearch(code, block, freedom, limits).run();
}

Rearranged rearrange_at_random(const RegionCode& code, const Block& block, const Freedom& freedom,
                               std::uint64_t seed) {
  constexpr std::int64_t kMovesForEach = 40;
  const RegionModel model(code, freedom.spare, block);
  Shape shape = kShapes.at(seed % kShapes.size());
  if (shape.growth(code.size()) > freedom.growth) shape = kShapes.front();
  Budget budget({.seconds = kNoTimeLimit});
  Annealer annealer(model, Arrangement(model).unrolled(shape.copies), shape.stages, budget, seed);
  const double before = annealer.best().cost;
  const Timed found = annealer.wander(kMovesForEach * code.size());
  Candidate candidate = candidate_of(model, found, budget);
  if (candidate.growth > freedom.growth) candidate = {{}, before};
  return {.before = before, .candidates = {std::move(candidate)}};
}

}  // namespace supersched::assembly
