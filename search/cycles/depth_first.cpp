#include "search/cycles/depth_first.hpp"

#include <algorithm>
#include <utility>

#include "models/checked.hpp"

namespace supersched::cycles {

DepthFirst::DepthFirst(const RankedProblem& ranked, const Settings& settings)
    : ranked_(&ranked),
      bounds_(ranked, settings),
      nogoods_(ranked, settings.uses(kNogoods, ranked.problem()) ? settings.memory_bytes : 0),
      analysis_(ranked) {
  if (settings.uses(kSuperiority, ranked.problem()))
    superiority_ = std::make_unique<Superiority>(ranked.problem(), ranked.tails());
}

SearchStatus DepthFirst::find_below(const Frontier& root, Cost cost, Slice slice,
                                    Cycle give_up_in) {
  constexpr std::uint64_t kTicksToCopyAFrontier = 25;
  cost_limit_ = cost;
  depth_ = 0;
  for (enter(root);; ++nodes_) {
    Level& level = levels_[depth_];
    bool refuted = false;
    if (fails(level.frontier)) {
      refuted = !backtrack();
    } else if (level.frontier.finished()) {
      return SearchStatus::kFound;
    } else if (level.frontier.now() >= give_up_in) {
      return SearchStatus::kUndecided;
    } else {
      level.moves.restart();
      level.reason.clear();
      level.reason.cost = kInfiniteCost;
      ++depth_;
    }
    slice.budget().charge(kTicksToCopyAFrontier + std::exchange(ticks_, 0));
    if (refuted) return SearchStatus::kRefuted;
    if (slice.over()) return SearchStatus::kUndecided;
    Level& parent = levels_[depth_ - 1];
    parent.moves.play(enter(parent.frontier), ticks_);
  }
}

void DepthFirst::write_completion(Schedule& schedule) const {
  for (std::size_t depth = 0; depth < depth_; ++depth) {
    for (const Index node : levels_[depth].moves.move()) {
      schedule[ranked_->original_of(node)] = levels_[depth].frontier.now();
    }
  }
}

/// Copies a frontier to the present depth.
Frontier& DepthFirst::enter(const Frontier& frontier) {
  if (depth_ == levels_.size())
    return levels_.emplace_back(Level{frontier, MoveTree(*ranked_, superiority_.get())}).frontier;
  return levels_[depth_].frontier = frontier;
}

bool DepthFirst::fails(const Frontier& frontier) {
  const Cost open = cost_limit_ - frontier.paid();
  if (bounds_.refutes(frontier, open, failure_, ticks_)) {
    audit_failure(frontier, "the bound on remaining work");
    return true;
  }
  if (frontier.finished() || !nogoods_.find(frontier, open, failure_, ticks_)) return false;
  audit_failure(frontier, kNogoods.name);
  return true;
}

/// Backs up to the deepest level that has a move left. False if the root has failed.
bool DepthFirst::backtrack() {
  for (; depth_ > 0; --depth_) {
    if (try_another_move(levels_[depth_ - 1], levels_[depth_].frontier)) return true;
  }
  return false;
}

/// If there is none, `failure_` becomes the reason why the level's own frontier fails.
bool DepthFirst::try_another_move(Level& level, const Frontier& failed) {
  const Frontier& frontier = level.frontier;
  spend_spare_cycles(failed);
  analysis_.trace_back(frontier, level.moves.move(), failed, failure_, remedies_, ticks_);
  if (!remedies_.none()) {
    level.reason.add(failure_);
    if (count_of(level.reason.releases) > ranked_->size()) {
      analysis_.minimize(frontier, level.reason, ticks_);
    }
    if (level.moves.next(frontier, remedies_, level.reason, ticks_)) return true;
    std::swap(failure_, level.reason);
  }
  analysis_.minimize(frontier, failure_, ticks_);
  SUPERSCHED_ASSERT(frontier.paid() + failure_.cost >= cost_limit_);
  audit_failure(frontier, "conflict analysis");
  nogoods_.add(frontier, failure_, ticks_);
  return false;
}

/// A reason with whole cycles to spare still holds with its releases that much earlier, and then
/// it blames fewer moves. Holds cannot be shifted so, since they begin at the frontier.
void DepthFirst::spend_spare_cycles(const Frontier& failed) {
  const Weight open_weight = ranked_->weight_from(failed.open_exit());
  const Cost spare = failed.paid() + failure_.cost - cost_limit_;
  if (failure_.holds != 0 || open_weight == 0 || spare < open_weight) return;
  const auto cycles = static_cast<Cycle>(spare / open_weight);
  for (Release& release : failure_.releases) release.cycle -= cycles;
  failure_.cost -= Cost{open_weight} * cycles;
}

/// The known schedule, shifted until it keeps the reason's releases and clears its holds, is a
/// schedule of the reason's subproblem. So it tests every reason, and not only those on its path.
void DepthFirst::audit_failure(const Frontier& frontier, std::string_view technique) const {
  const Problem& problem = ranked_->problem();
  const Schedule& known = problem.known_schedule;
  if (!kChecked || known.empty() || failure_.releases.empty()) return;
  Cycle clear = -kNever;
  for (const Hold& hold : frontier.holds()) {
    if (has_resource(failure_.holds, hold.resource)) clear = std::max(clear, hold.until);
  }
  Cycle shift = -kNever;
  for (const auto [node, cycle] : failure_.releases) {
    shift = std::max(shift, std::max(cycle, clear) - known[node]);
  }
  Cost cost = 0;
  for (const auto [exit, weight] : std::span(problem.exits).subspan(frontier.open_exit())) {
    cost += Cost{weight} * (known[exit] + shift);
  }
  if (cost < failure_.cost) report_cut_off(technique);
}

}  // namespace supersched::cycles
