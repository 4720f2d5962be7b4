#include "bounds/rim_jain.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "bounds/first_fit.hpp"
#include "models/limits.hpp"

namespace supersched {

RimJain::RimJain(const Problem& problem) : problem_(&problem) {
  // Enough for most blocks, so that the vectors do not grow step by step.
  const std::size_t pieces = 3 * problem.nodes.size();
  pieces_.reserve(pieces);
  sorted_.reserve(pieces);
  cells_.reserve(4 * pieces);
}

void RimJain::add(Index node, Cycle head, Cycle tail) {
  longest_path_ = std::max(longest_path_, head + tail);
  for (const Reservation& use : problem_->reservations_of(node)) {
    for (Cycle k = use.offset; k < use.offset + use.length; ++k) add_piece(use, head + k, tail - k);
  }
}

void RimJain::add_mirrored(Index node, Cycle head, Cycle tail) {
  longest_path_ = std::max(longest_path_, head + tail);
  for (const Reservation& use : problem_->reservations_of(node)) {
    for (Cycle k = use.offset; k < use.offset + use.length; ++k) add_piece(use, head - k, tail + k);
  }
}

void RimJain::sort_by_falling_tail(Cycle shortest, Cycle longest) {
  cells_.assign(longest - shortest + 2, 0);
  for (const Piece& piece : pieces_) ++cells_[longest - piece.tail + 1];
  std::partial_sum(cells_.begin(), cells_.end(), cells_.begin());
  sorted_.resize(pieces_.size());
  for (const Piece& piece : pieces_) sorted_[cells_[longest - piece.tail]++] = piece;
  ticks_ += cells_.size() / 4;
}

Cycle RimJain::bound() {
  Cycle bound = std::exchange(longest_path_, -kNever);
  if (pieces_.empty()) return bound;
  Piece least = pieces_.front();
  Piece most = least;
  std::array<Index, limits::kUnitKinds + 2> start{};
  for (const Piece& piece : pieces_) {
    least.head = std::min(least.head, piece.head);
    least.tail = std::min(least.tail, piece.tail);
    most.head = std::max(most.head, piece.head);
    most.tail = std::max(most.tail, piece.tail);
    ++start[piece.resource + 1];
  }
  sort_by_falling_tail(least.tail, most.tail);

  // A resource's cells cover every head, and one further cycle for each of its pieces.
  for (Index r = 0; r < problem_->resource_count(); ++r) {
    start[r + 1] += start[r] + (start[r + 1] > 0 ? most.head - least.head + 1 : 0);
  }
  cells_.assign(start[problem_->resource_count()], 0);
  for (const Piece& piece : sorted_) {
    const Cycle last = fill_cells(cells_.data() + start[piece.resource], piece.head - least.head,
                                  piece.amount, problem_->capacity[piece.resource]);
    bound = std::max(bound, least.head + last + piece.tail);
  }
  ticks_ += 3 * pieces_.size() + cells_.size() / 16;
  pieces_.clear();
  return bound;
}

Cycle RimJain::bound(Index target, std::span<const Cycle> heads, std::span<const Cycle> tails) {
  for (Index i = 0; i < problem_->size(); ++i) {
    if (tails[i] >= 0 && problem_->on_path_to(i, target)) add(i, heads[i], tails[i]);
  }
  ticks_ += heads.size() / 2;
  return std::max(heads[target], bound());
}

std::uint64_t RimJain::take_ticks() { return std::exchange(ticks_, 0); }

}  // namespace supersched
