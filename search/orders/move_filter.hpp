// Moves that another is at least as good as. A move is dropped only for one that is tried before
// it. The first two rules need a monotone pipeline, one in which nobody picks units.
//
// Gap: if i, issued first, is out of the way by the cycle in which j would issue anyway, then any
// order that starts with j does no worse with i moved to its front. Nothing else need be dropped
// for being idle: under in-order write-back, issuing a ready instruction early can hurt.
//
// Superiority: if i is superior to j and can issue no later, the two can trade places.
//
// Twins: if each is superior to the other and they would issue in one cycle, trading them changes
// no other instruction's cycle, and so no pick either.
#pragma once

#include <optional>
#include <vector>

#include "bounds/superiority.hpp"
#include "models/technique.hpp"
#include "search/orders/prefix.hpp"

namespace supersched::orders {

/// `--without dominance` switches this rule off, as it does the dominance edges elsewhere.
inline constexpr Technique kGapFilling{"dominance", {Rule::kPins, Rule::kPipeline}};

/// A prefix's moves: the earliest first, and then the most urgent.
void sort_moves(const Prefix& prefix, std::vector<Move>& moves);

class MoveFilter {
 public:
  MoveFilter(const Facts& facts, const Settings& settings);

  /// `moves` are sorted.
  void drop_needless(std::vector<Move>& moves, Picks picks, std::uint64_t& ticks);

 private:
  [[nodiscard]] bool fills_gap(Move filler, Move stalled) const;
  bool can_trade(Move earlier, Move later, Picks picks, std::uint64_t& ticks);

  const Facts* facts_;
  bool fills_gaps_;
  std::optional<Superiority> superiority_;
};

}  // namespace supersched::orders
