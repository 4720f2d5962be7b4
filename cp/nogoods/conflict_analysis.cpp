#include "cp/nogoods/conflict_analysis.hpp"

#include <algorithm>

namespace supersched::cp {

void ConflictAnalysis::need(const Trail& trail, std::span<const Literal> literals) {
  for (const Literal literal : literals) {
    SUPERSCHED_ASSERT(trail.bounds().holds(literal));
    const Index move = trail.origin(literal);
    if (move == Trail::kAtRoot) continue;
    needed_.push_back({move, literal});
    std::push_heap(needed_.begin(), needed_.end());
  }
}

/// Of several literals that one move made true, the strongest stands for all.
ConflictAnalysis::Needed ConflictAnalysis::take_latest() {
  const Needed latest = needed_.front();
  while (!needed_.empty() && needed_.front().move == latest.move) {
    std::pop_heap(needed_.begin(), needed_.end());
    needed_.pop_back();
  }
  involved_.push_back(latest.literal);
  return latest;
}

std::span<const Literal> ConflictAnalysis::analyze(const Trail& trail,
                                                   std::span<const Literal> conflict,
                                                   const Explain& explain,
                                                   const Latencies& latencies) {
  bounds_ = trail.bounds();
  involved_.clear();
  nogood_.clear();
  need(trail, conflict);
  for (Index undone = trail.size(); !needed_.empty();) {
    const auto [move, literal] = take_latest();
    if (needed_.empty() || needed_.front().move < trail[move].decision) {
      nogood_.push_back(literal);
      break;
    }
    while (undone > move) {
      const Literal before = trail[--undone].before;
      bounds_.by_side[before.side] = before.value;
    }
    reasons_.clear();
    explain(trail[move].cause, literal, bounds_, reasons_);
    need(trail, reasons_);
  }
  if (!nogood_.empty()) add_earlier_literals(trail, latencies);
  return nogood_;
}

/// Many deadlines follow along edges from that of one exit, so each is replaced by its source. Then
/// a literal is dropped if another implies it; the graph has no cycle, so two never drop each
/// other.
void ConflictAnalysis::add_earlier_literals(const Trail& trail, const Latencies& latencies) {
  Bounds& kept = bounds_;
  std::ranges::fill(kept.by_side, -kNever);
  kept.by_side[nogood_[0].side] = nogood_[0].value;
  while (!needed_.empty()) {
    const auto [move, literal] = take_latest();
    if (kept.holds(literal)) continue;
    const auto source =
        literal.is_upper() ? latencies.implier(literal, trail.bounds()) : std::nullopt;
    if (source && trail.origin(*source) < move) {
      need(trail, {&*source, 1});
    } else {
      kept.by_side[literal.side] = literal.value;
      nogood_.push_back(literal);
    }
  }
  const auto is_implied = [&](Literal literal) {
    return latencies.implier(literal, kept).has_value();
  };
  nogood_.erase(std::remove_if(nogood_.begin() + 1, nogood_.end(), is_implied), nogood_.end());
}

}  // namespace supersched::cp
