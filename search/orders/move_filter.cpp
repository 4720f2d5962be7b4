#include "search/orders/move_filter.hpp"

#include <algorithm>

namespace supersched::orders {

void sort_moves(const Prefix& prefix, std::vector<Move>& moves) {
  moves.assign(prefix.moves().begin(), prefix.moves().end());
  std::ranges::sort(moves, {}, [](const Move& move) { return std::pair(move.cycle, move.node); });
}

MoveFilter::MoveFilter(const Facts& facts, const Settings& settings)
    : facts_(&facts), fills_gaps_(settings.uses(kGapFilling, facts.problem)) {
  if (settings.uses(kSuperiority, facts.problem))
    superiority_.emplace(facts.problem, facts.ranked.tails());
}

bool MoveFilter::fills_gap(Move filler, Move stalled) const {
  const Timing& first = facts_->timing(filler.node);
  const Timing& second = facts_->timing(stalled.node);
  const Cycle written_by = stalled.cycle + (second.in_order ? second.first_write : 0);
  return fills_gaps_ &&
         filler.cycle + facts_->problem.kind_of(filler.node).occupancy <= stalled.cycle &&
         first.micro_ops <= facts_->problem.pipeline->width &&
         (!first.in_order || filler.cycle + first.latency <= written_by);
}

bool MoveFilter::can_trade(Move earlier, Move later, Picks picks, std::uint64_t& ticks) {
  return superiority_ && facts_->timings[earlier.node] == facts_->timings[later.node] &&
         !facts_->in_join(later.node) &&
         superiority_->is_superior(earlier.node, later.node, ticks) &&
         (picks == Picks::kNone || (earlier.cycle == later.cycle &&
                                    superiority_->is_superior(later.node, earlier.node, ticks)));
}

void MoveFilter::drop_needless(std::vector<Move>& moves, Picks picks, std::uint64_t& ticks) {
  auto kept = moves.begin();
  for (const Move move : moves) {
    const bool needless = std::any_of(moves.begin(), kept, [&](const Move& earlier) {
      ++ticks;
      return !facts_->in_join(earlier.node) &&
             ((picks == Picks::kNone && fills_gap(earlier, move)) ||
              can_trade(earlier, move, picks, ticks));
    });
    if (!needless) *kept++ = move;
  }
  moves.erase(kept, moves.end());
}

}  // namespace supersched::orders
