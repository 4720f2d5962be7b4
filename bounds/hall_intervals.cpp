#include "bounds/hall_intervals.hpp"

#include <algorithm>
#include <numeric>

#include "bounds/first_fit.hpp"

namespace supersched {

std::vector<Demand> demands_on(const Problem& problem, Index resource) {
  std::vector<Demand> demands;
  demands.reserve(problem.nodes.size());
  for (Index i = 0; i < problem.size(); ++i) {
    for (const Reservation& use : problem.reservations_of(i)) {
      if (use.resource == resource) demands.push_back({i, use});
    }
  }
  return demands;
}

/// Also finds what the fixed nodes take.
bool HallIntervals::avoid_sure_use(std::span<const Demand> demands, int capacity,
                                   std::span<Window> windows) {
  taken_.assign(fixed_.size(), 0);
  sure_.resize(demands.size());
  for (Index k = 0; k < count_of(demands); ++k) {
    const auto& [node, use] = demands[k];
    const auto [first, last] = windows[node];
    const Cycle shift = use.offset - origin_;
    sure_[k] = {last + shift, first + shift + use.length - 1};
    for (Cycle c = sure_[k].first; c <= sure_[k].last; ++c) {
      if ((taken_[c] += use.amount) > capacity) return false;
      fixed_[c] += first == last ? use.amount : 0;
    }
  }
  for (Index k = 0; k < count_of(demands); ++k) {
    const Reservation& use = demands[k].use;
    if (sure_[k].last - sure_[k].first + 1 == use.length) continue;
    const Cycle shift = use.offset - origin_;
    const Window start{sure_[k].last - use.length + 1, sure_[k].first};
    for (Cycle part = 0; part < std::min(use.length, kMostPieces); ++part) {
      pieces_.push_back(
          {{start.first + part, start.last + part}, use.amount, demands[k].node, shift + part});
    }
    const auto blocked = [&](Cycle c) {
      return taken_[c] + use.amount > capacity && (c < sure_[k].first || c > sure_[k].last);
    };
    auto [first, last] = start;
    for (Cycle c = first; c < first + use.length && first <= start.last; ++c)
      first = blocked(c) ? c + 1 : first;
    for (Cycle c = last + use.length - 1; c >= last && last >= start.first; --c)
      last = blocked(c) ? c - use.length : last;
    Window& window = windows[demands[k].node];
    window = {std::max(window.first, first - shift), std::min(window.last, last - shift)};
  }
  return true;
}

void HallIntervals::sort_by_deadline() {
  taken_.assign(fixed_.size() + 1, 0);
  for (const Piece& piece : pieces_) ++taken_[piece.window.last + 1];
  std::partial_sum(taken_.begin(), taken_.end(), taken_.begin());
  sorted_.resize(pieces_.size());
  for (const Piece& piece : pieces_) sorted_[taken_[piece.window.last]++] = piece;
  pieces_.swap(sorted_);
}

template <class Raise>
bool HallIntervals::raise_firsts(int capacity, Raise raise) {
  sort_by_deadline();
  const Index cells = count_of(fixed_);
  taken_.resize(cells);
  filled_.resize(cells);
  interval_start_.resize(cells);
  for (Index c = 0; c < cells; ++c) {
    filled_[c] = fixed_[c] == capacity ? -1 : 0;
    taken_[c] = fixed_[c] == capacity ? -1 : fixed_[c];
    interval_start_[c] = c;
  }
  for (const Piece& piece : pieces_) {
    const Cycle first = first_open(filled_.data(), piece.window.first);
    const Cycle last = piece.window.last;
    if (first > piece.window.first) raise(piece, first);
    if (fill_cells(taken_.data(), first, piece.amount, capacity) > last) return false;
    if (taken_[last] >= 0) continue;
    // A piece in a full run cannot have been released before it, or it would sit in the gap.
    Cycle c = last;
    while (taken_[c] < 0) {
      if (filled_[c] < 0) {
        c = interval_start_[c] - 1;
      } else {
        filled_[c--] = -1;
      }
    }
    interval_start_[last] = c + 1;
  }
  return true;
}

void HallIntervals::mirror() {
  const Cycle end = count_of(fixed_) - 1;
  for (Piece& piece : pieces_) piece.window = {end - piece.window.last, end - piece.window.first};
  std::ranges::reverse(fixed_);
}

bool HallIntervals::narrow(std::span<const Demand> demands, int capacity, std::span<Window> windows,
                           std::uint64_t& ticks) {
  Window span{kNever, 0};
  for (const auto& [node, use] : demands) {
    span.first = std::min(span.first, windows[node].first + use.offset);
    span.last = std::max(span.last, windows[node].last + use.offset + use.length - 1);
  }
  origin_ = span.first - 1;
  fixed_.assign(span.last - origin_ + 2, 0);
  pieces_.clear();
  ticks += 3 * demands.size() + fixed_.size();
  if (!avoid_sure_use(demands, capacity, windows)) return false;
  if (pieces_.empty()) return true;
  ticks += 12 * pieces_.size();
  const Cycle end = count_of(fixed_) - 1;
  const auto raise_first = [&](const Piece& piece, Cycle cell) {
    windows[piece.node].first = std::max(windows[piece.node].first, cell - piece.offset);
  };
  const auto lower_last = [&](const Piece& piece, Cycle cell) {
    windows[piece.node].last = std::min(windows[piece.node].last, end - cell - piece.offset);
  };
  if (!raise_firsts(capacity, raise_first)) return false;
  mirror();
  return raise_firsts(capacity, lower_last);
}

}  // namespace supersched
