#include "bounds/hall_intervals.hpp"

#include <algorithm>

#include "bounds/first_fit.hpp"

namespace supersched {

std::vector<Demand> demands_on(const Problem& problem, Index resource) {
  std::vector<Demand> demands;
  for (Index i = 0; i < problem.size(); ++i) {
    for (const Reservation& use : problem.reservations_of(i)) {
      if (use.resource == resource) demands.push_back({i, use});
    }
  }
  return demands;
}

bool HallIntervals::avoid_sure_use(std::span<const Demand> demands, int capacity,
                                   std::span<Window> windows) {
  taken_.assign(span_.last - span_.first + 1, 0);
  const auto taken = [&](Cycle cycle) -> int& { return taken_[cycle - span_.first]; };
  std::vector<Window> sure;  // For each demand: the cycles that it takes wherever it issues.
  sure.reserve(demands.size());
  for (const auto& [node, use] : demands) {
    sure.push_back(
        {windows[node].last + use.offset, windows[node].first + use.offset + use.length - 1});
    for (Cycle c = sure.back().first; c <= sure.back().last; ++c) {
      if ((taken(c) += use.amount) > capacity) return false;
    }
  }
  for (Index k = 0; k < count_of(demands); ++k) {
    const Reservation& use = demands[k].use;
    Window& window = windows[demands[k].node];
    const auto blocked = [&](Cycle cycle) {
      return (cycle < sure[k].first || cycle > sure[k].last) &&
             taken(cycle) + use.amount > capacity;
    };
    for (Cycle c = window.first + use.offset; c < window.first + use.offset + use.length; ++c) {
      if (blocked(c) && (window.first = c + 1 - use.offset) > window.last) return false;
    }
    for (Cycle c = window.last + use.offset + use.length - 1; c >= window.last + use.offset; --c) {
      if (blocked(c) && (window.last = c - use.offset - use.length) < window.first) return false;
    }
  }
  return true;
}

bool HallIntervals::raise_firsts(int capacity) {
  std::ranges::sort(pieces_, {}, [](const Piece& piece) { return piece.window.last; });
  // Cell 0 stays open, so that a walk to the left ends.
  const Cycle origin = span_.first - 1;
  const std::size_t cells = span_.last - origin + pieces_.size() + 2;
  taken_.assign(cells, 0);
  filled_.assign(cells, 0);
  interval_start_.resize(cells);
  for (Piece& piece : pieces_) {
    const Cycle first = first_open(filled_.data(), piece.window.first - origin);
    const Cycle last = piece.window.last - origin;
    if (fill_cells(taken_.data(), first, piece.amount, capacity) > last) return false;
    piece.window.first = first + origin;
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

void HallIntervals::mirror_pieces() {
  for (Piece& piece : pieces_) piece.window = {-piece.window.last, -piece.window.first};
  span_ = {-span_.last, -span_.first};
}

bool HallIntervals::narrow(std::span<const Demand> demands, int capacity, std::span<Window> windows,
                           std::uint64_t& ticks) {
  span_ = {kNever, 0};
  for (const auto& [node, use] : demands) {
    span_.first = std::min(span_.first, windows[node].first + use.offset);
    span_.last = std::max(span_.last, windows[node].last + use.offset + use.length - 1);
  }
  if (!avoid_sure_use(demands, capacity, windows)) return false;
  pieces_.clear();
  for (const auto& [node, use] : demands) {
    for (Cycle k = use.offset; k < use.offset + use.length; ++k) {
      pieces_.push_back({{windows[node].first + k, windows[node].last + k}, use.amount, node, k});
    }
  }
  ticks += 20 * pieces_.size() + (span_.last - span_.first) / 4;
  if (!raise_firsts(capacity)) return false;
  mirror_pieces();
  if (!raise_firsts(capacity)) return false;
  mirror_pieces();
  return std::ranges::all_of(pieces_, [&](const Piece& piece) {
    Window& window = windows[piece.node];
    window.first = std::max(window.first, piece.window.first - piece.offset);
    window.last = std::min(window.last, piece.window.last - piece.offset);
    return window.first <= window.last;
  });
}

}  // namespace supersched
