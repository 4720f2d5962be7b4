#include "supersched/cp/pipeline/move_filter.hpp"

#include <algorithm>

namespace supersched::pipeline {

void sort_moves(const Prefix& prefix, std::vector<Move>& moves) {
  moves.assign(prefix.moves().begin(), prefix.moves().end());
  std::ranges::sort(moves, {}, [](const Move& move) { return std::pair(move.cycle, move.node); });
}

MoveFilter::MoveFilter(const Facts& facts, const Settings& settings)
    : facts_(&facts),
      fills_gaps_(settings.uses(Technique::kDominance)),
      superiority_(facts.ranked, settings.uses(Technique::kSuperiority)) {}

bool MoveFilter::fills_gap(Move filler, Move stalled) const {
  const Timing& first = facts_->timing(filler.node);
  const Timing& second = facts_->timing(stalled.node);
  const Cycle written_by = stalled.cycle + (second.in_order ? second.first_write : 0);
  return fills_gaps_ &&
         filler.cycle + facts_->problem.kind_of(filler.node).occupancy <= stalled.cycle &&
         first.micro_ops <= facts_->problem.pipeline->width &&
         (!first.in_order || filler.cycle + first.latency <= written_by);
}

void MoveFilter::drop_dominated(std::vector<Move>& moves, std::uint64_t& ticks) {
  auto kept = moves.begin();
  for (const Move move : moves) {
    const bool dominated = std::any_of(moves.begin(), kept, [&](const Move& earlier) {
      ++ticks;
      if (facts_->in_join[earlier.node] != 0) return false;
      return fills_gap(earlier, move) ||
             (facts_->in_join[move.node] == 0 &&
              facts_->timings[move.node] == facts_->timings[earlier.node] &&
              contains(superiority_.inferiors(earlier.node, ticks), move.node));
    });
    if (!dominated) *kept++ = move;
  }
  moves.erase(kept, moves.end());
}

}  // namespace supersched::pipeline
