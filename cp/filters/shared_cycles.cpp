#include "cp/filters/shared_cycles.hpp"

#include <algorithm>

namespace supersched::cp {

SharedCycles::SharedCycles(const Problem& problem, Index resource)
    : Filter("shared cycles", first_nodes(problem.instruction_count)),
      tree_(&problem.tree),
      capacity_(problem.capacity[resource]),
      demands_(demands_on(problem, resource)),
      last_cycles_(tree_->segments.size()),
      pieces_(tree_->segments.size()) {}

void SharedCycles::hand_out(const Demand& demand, Window window) {
  const Index home = tree_->home[demand.node];
  if (tree_->is_end(demand.node) && window.first <= last_cycle(tree_->segments[home].parent)) {
    // It may share a cycle with the branch above, and yet stays off its siblings' paths.
    if (window.first == window.last && demand.use.offset == 0)
      end_above_[home] += demand.use.amount;
    return;
  }
  for (Cycle k = demand.use.offset; k < demand.use.offset + demand.use.length; ++k) {
    const Piece piece{window.first + k, window.last + k, demand.use.amount};
    Index segment = home;
    while (piece.last > last_cycle(segment)) ++segment;  // To its first child.
    while (piece.last <= last_cycle(tree_->segments[segment].parent)) {
      segment = tree_->segments[segment].parent;
    }
    pieces_[segment].push_back(piece);
  }
}

bool SharedCycles::fill(Index segment, std::uint64_t& ticks) {
  const Index parent = tree_->segments[segment].parent;
  const Cycle shared = last_cycle(parent);
  std::vector<Piece>& pieces = pieces_[segment];
  std::ranges::sort(pieces, {}, &Piece::last);
  ticks += 4 + 8 * pieces.size();
  waiting_.clear();
  for (Cycle cycle = 0; !pieces.empty() || !waiting_.empty(); --cycle) {
    if (waiting_.empty()) cycle = pieces.back().last;
    for (; !pieces.empty() && pieces.back().last >= cycle; pieces.pop_back()) {
      waiting_.push_back(pieces.back());
      std::ranges::push_heap(waiting_, {}, &Piece::first);
    }
    if (waiting_.front().first > cycle) return false;
    if (cycle == shared) break;
    int room = capacity_ - (cycle == last_cycle(segment) ? ends_below_[segment] : 0);
    while (room > 0 && !waiting_.empty()) {
      const int placed = std::min(room, waiting_.front().amount);
      room -= placed;
      waiting_.front().amount -= placed;
      if (waiting_.front().amount > 0) break;
      std::ranges::pop_heap(waiting_, {}, &Piece::first);
      waiting_.pop_back();
    }
  }
  if (parent == kNoSegment) return true;
  for (const Piece& piece : waiting_)
    pieces_[parent].push_back({piece.first, shared, piece.amount});
  const int below = last_cycle(segment) == shared ? ends_below_[segment] : 0;
  ends_below_[parent] = std::max(ends_below_[parent], end_above_[segment] + below);
  return true;
}

bool SharedCycles::narrow(std::span<Window> windows, std::uint64_t& ticks) {
  for (Index s = 0; s < count_of(pieces_); ++s) {
    const Segment& segment = tree_->segments[s];
    const Cycle soonest = std::max(windows[segment.end].first, last_cycle(segment.parent));
    last_cycles_[s] = segment.subtree_end == s + 1 ? kNever : soonest;
    pieces_[s].clear();
  }
  end_above_.assign(pieces_.size(), 0);
  ends_below_.assign(pieces_.size(), 0);
  for (const Demand& demand : demands_) hand_out(demand, windows[demand.node]);
  for (Index segment = count_of(pieces_) - 1; segment >= 0; --segment) {
    if (!fill(segment, ticks)) return false;
  }
  return true;
}

}  // namespace supersched::cp
