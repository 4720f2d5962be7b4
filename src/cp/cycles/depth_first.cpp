#include "supersched/cp/cycles/depth_first.hpp"

#include <algorithm>

namespace supersched::cycles {

DepthFirst::DepthFirst(const RankedProblem& ranked, const Settings& settings)
    : ranked_(&ranked),
      superiority_(ranked, settings.uses(Technique::kSuperiority)),
      bounds_(ranked),
      regression_(ranked),
      table_(ranked, settings.uses(Technique::kNogoods) ? settings.memory_bytes : 0) {}

DepthFirst::Level& DepthFirst::enter(std::size_t depth, const Frontier& frontier) {
  if (depth == levels_.size()) {
    levels_.push_back({frontier, MoveTree(*ranked_, superiority_), {}});
  } else {
    levels_[depth].frontier = frontier;
  }
  return levels_[depth];
}

bool DepthFirst::fails_at_once(const Frontier& frontier, Cost cost, std::uint64_t& ticks) {
  const Cost open = cost - frontier.paid();
  if (bounds_.at_least(frontier, open, ticks)) {
    bounds_.explain(frontier, open, failure_);
    return true;
  }
  return table_.find(frontier, open, failure_, ticks);
}

bool DepthFirst::try_another_move(std::size_t depth, Cost cost, std::uint64_t& ticks) {
  auto& [frontier, moves, reason] = levels_[depth];
  const Frontier& failed = levels_[depth + 1].frontier;

  // A reason with whole cycles to spare still holds with its releases that much earlier, and then
  // it blames fewer moves.
  const Weight open_weight = ranked_->weight_from(failed.open_exit());
  const Cost spare = failed.paid() + failure_.cost - cost;
  if (failure_.holds == 0 && open_weight > 0 && spare >= open_weight) {
    const auto cycles = static_cast<Cycle>(spare / open_weight);
    for (Release& release : failure_.releases) release.cycle -= cycles;
    failure_.cost -= Cost{open_weight} * cycles;
  }

  regression_.regress(frontier, moves.move(), failed, failure_, escapes_, ticks);
  if (!escapes_.none()) {
    reason.releases.insert(reason.releases.end(), failure_.releases.begin(),
                           failure_.releases.end());
    reason.holds |= failure_.holds;
    reason.cost = std::min(reason.cost, failure_.cost);
    if (moves.next(frontier, escapes_, reason, ticks)) {
      if (count_of(reason.releases) > 4 * ranked_->size())
        regression_.tidy(frontier, reason, ticks);
      return true;
    }
    std::swap(failure_, reason);
  }
  regression_.tidy(frontier, failure_, ticks);
  table_.add(frontier, failure_, ticks);
  return false;
}

Answer DepthFirst::find_below(const Frontier& root, Cost cost, Slice slice, Cycle give_up_in) {
  Budget& budget = slice.budget();
  depth_ = 0;
  enter(0, root);
  for (;;) {
    std::uint64_t ticks = 0;
    Level& level = levels_[depth_];
    if (level.frontier.finished()) return Answer::kFound;
    ++nodes_;
    if (fails_at_once(level.frontier, cost, ticks)) {
      do {
        if (depth_ == 0) {
          budget.charge(ticks);
          return Answer::kRefuted;
        }
      } while (!try_another_move(--depth_, cost, ticks));
    } else {
      level.moves.restart();
      level.reason.clear();
      level.reason.cost = kInfiniteCost;
    }
    Level& parent = levels_[depth_++];
    parent.moves.play(enter(depth_, parent.frontier).frontier, ticks);
    budget.charge(ticks);
    if (slice.over() || parent.frontier.now() >= give_up_in) return Answer::kUndecided;
  }
}

void DepthFirst::write_completion(Schedule& schedule) const {
  for (std::size_t depth = 0; depth < depth_; ++depth) {
    for (const Index node : levels_[depth].moves.move()) {
      schedule[ranked_->original_of(node)] = levels_[depth].frontier.now();
    }
  }
}

}  // namespace supersched::cycles
