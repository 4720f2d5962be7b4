#include "search/orders/order_search.hpp"

#include <algorithm>

#include "models/checked.hpp"

namespace supersched::orders {

OrderSearch::OrderSearch(const Facts& facts, const Settings& settings, OrderSearch* relaxed)
    : facts_(&facts),
      relaxed_(relaxed),
      picks_(relaxed != nullptr ? Picks::kInTurn : Picks::kNone),
      remembers_(settings.uses(kNogoods, facts.problem)),
      bound_(facts.ranked),
      table_(facts, picks_, settings.memory_bytes),
      filter_(facts, settings) {}

OrderSearch::Level& OrderSearch::enter(std::size_t depth, const Prefix& prefix) {
  if (depth == levels_.size()) return levels_.emplace_back(Level{prefix});
  levels_[depth].prefix = prefix;
  return levels_[depth];
}

// NOLINTBEGIN(misc-no-recursion): the relaxed search asks no other.

/// kFound if the prefix is worth extending.
SearchStatus OrderSearch::examine(const Prefix& prefix, Cost cost, Slice slice) {
  std::uint64_t ticks = 40 + 3 * prefix.moves().size();
  proved_ = prefix.paid();
  if (!prefix.finished()) {
    const Cost open = cost - prefix.paid();
    const Cost least = bound_.compute(prefix, ticks);
    proved_ += least >= open ? least : table_.find(prefix, bound_, open, ticks);
    audit(prefix, least >= open ? "the bound on remaining work" : kNogoods.name);
  }
  slice.budget().charge(ticks);
  if (proved_ >= cost) return SearchStatus::kRefuted;
  if (relaxed_ == nullptr || prefix.finished()) return SearchStatus::kFound;
  const SearchStatus status = relaxed_->find_below(prefix, 1, cost, slice);
  proved_ = relaxed_->proved();
  return status;
}

SearchStatus OrderSearch::find_below(const Prefix& root, Cycle from, Cost cost, Slice slice) {
  depth_ = 0;
  enter(0, root);
  for (;;) {
    ++nodes_;
    Level& level = levels_[depth_];
    const SearchStatus status = examine(level.prefix, cost, slice);
    if (status == SearchStatus::kUndecided) return status;
    if (status == SearchStatus::kFound && level.prefix.finished()) return status;
    std::uint64_t ticks = 0;
    if (status == SearchStatus::kFound) {
      list_moves(level, depth_ == 0 ? from : 1, ticks);
      ++depth_;
      proved_ = kInfiniteCost;
    }
    // What holds of a root with some moves barred does not hold of its state.
    const bool goes_on = backtrack(from <= root.now(), ticks);
    slice.budget().charge(ticks);
    if (!goes_on) return SearchStatus::kRefuted;
    if (slice.over()) return SearchStatus::kUndecided;
    Level& parent = levels_[depth_ - 1];
    enter(depth_, parent.prefix).prefix.play(parent.moves[parent.tried++], picks_);
  }
}

// NOLINTEND(misc-no-recursion)

void OrderSearch::list_moves(Level& level, Cycle from, std::uint64_t& ticks) {
  sort_moves(level.prefix, level.moves);
  level.tried = 0;
  level.least = kInfiniteCost;
  if (from > level.prefix.now()) {
    // No move stands in for another here: the one moved to the front might issue too early.
    std::erase_if(level.moves, [&](const Move& move) { return move.cycle < from; });
  } else {
    filter_.drop_needless(level.moves, picks_, ticks);
  }
}

/// Takes `proved_` up from the present depth to the first level that has a move left, if any.
bool OrderSearch::backtrack(bool keep_root, std::uint64_t& ticks) {
  for (; depth_ > 0; --depth_) {
    Level& parent = levels_[depth_ - 1];
    parent.least = std::min(parent.least, proved_);
    if (parent.tried < parent.moves.size()) return true;
    proved_ = parent.least;
    if (depth_ == 1 && !keep_root) continue;
    audit(parent.prefix, "the filter of moves");
    if (remembers_) table_.add(parent.prefix, proved_ - parent.prefix.paid(), ticks);
  }
  return false;
}

/// Completes the prefix in the known schedule's order, which must not cost less than `proved_`.
void OrderSearch::audit(const Prefix& prefix, std::string_view technique) const {
  const Schedule& known = facts_->problem.known_schedule;
  if (!kChecked || known.empty()) return;
  Prefix rest = prefix;
  while (!rest.finished()) {
    rest.play(std::ranges::min(rest.moves(), {}, [&](Move move) { return known[move.node]; }),
              picks_);
  }
  if (rest.paid() < proved_) report_cut_off(technique);
}

std::vector<Index> OrderSearch::completion() const {
  std::vector<Index> order;
  for (std::size_t depth = 0; depth < depth_; ++depth) {
    order.push_back(levels_[depth].moves[levels_[depth].tried - 1].node);
  }
  return order;
}

}  // namespace supersched::orders
