#include "bounds/remaining_work.hpp"

#include <algorithm>

namespace supersched {

WorkList::WorkList(const Problem& problem, Index resource, std::span<const Cycle> tails,
                   EndWaste waste)
    : waste_(waste), resource_(resource), capacity_(problem.capacity[resource]) {
  pieces_.reserve(std::ranges::count_if(tails, [](Cycle tail) { return tail >= 0; }));
  for (Index i = 0; i < problem.size(); ++i) {
    if (tails[i] < 0) continue;
    for (const Reservation& use : problem.reservations_of(i)) {
      if (use.resource != resource) continue;
      const Cycle last = use.offset + use.length - 1;
      if (capacity_ == 1) {  // Nothing overlaps it, so it counts whole.
        pieces_.push_back({i, use.length * use.amount, tails[i] - last, 0});
        continue;
      }
      for (Cycle k = use.offset; k <= last; ++k) {
        pieces_.push_back({i, use.amount, capacity_ * (tails[i] - k), 0});
      }
    }
  }
  std::ranges::sort(pieces_, [](const Piece& a, const Piece& b) {
    return a.tail_length != b.tail_length ? a.tail_length > b.tail_length : a.node < b.node;
  });
  int longest = -kNever;
  for (auto piece = pieces_.rbegin(); piece != pieces_.rend(); ++piece) {
    longest = piece->amount + std::max({longest, piece->tail_length, waste.idle});
    piece->longest_from_here = longest;
  }
}

Cycle WorkList::distance(Index start, NodeSet remaining, Backlog backlog, Cycle known,
                         std::uint64_t& ticks) const {
  const int known_length = capacity_ * (known + 1);
  int longest = known_length;
  int work = 0;
  Index k = start;
  for (; k < count_of(pieces_); ++k) {
    const Piece& piece = pieces_[k];
    if (work + backlog.units + piece.longest_from_here <= longest) break;
    // Without a branch, since no predictor can tell what remains.
    const int mask = -static_cast<int>(contains(remaining, piece.node));
    work += piece.amount & mask;
    longest = std::max(longest,
                       (work + backlog.ahead_of(work) + length_after(piece, work, backlog)) & mask);
  }
  ticks += 2 + (k - start) / 2;
  return longest == known_length ? known : (longest - 1) / capacity_;
}

WorkList::Proof WorkList::prove(Index start, NodeSet remaining, Backlog backlog, Cycle distance,
                                MutableNodeSet nodes) const {
  const int too_long = capacity_ * distance + 1;
  int work = 0;
  for (Index k = start, size = 0;; ++k) {
    const Piece& piece = pieces_[k];
    if (!contains(remaining, piece.node)) continue;
    include(nodes, piece.node);
    ++size;
    work += piece.amount;
    if (work + backlog.ahead_of(work) + length_after(piece, work, backlog) >= too_long) {
      return {size, work + length_after(piece, work, {}) < too_long};
    }
  }
}

}  // namespace supersched
