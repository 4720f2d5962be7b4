// Narrows windows by one resource.
//
// Cut reservations into unit pieces, as Rim-Jain does. If the pieces whose windows lie inside an
// interval fill it, it is a Hall interval, and no other piece can use it. Placing pieces first-fit
// by deadline finds them all (López-Ortiz, Quimper, Tromp and van Beek, 2003). That treats pieces
// as independent, so a second rule keeps whole reservations off the cycles that others are sure to
// take. Neither removes a cycle that some schedule uses, and once every window is one cycle they
// fail exactly when the resource is overloaded.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/problem.hpp"

namespace supersched {

/// The cycles in which a node may still issue.
struct Window {
  Cycle first;
  Cycle last;
};

/// One node's reservation of the resource in question.
struct Demand {
  Index node;
  Reservation use;
};

/// The demands of a resource.
std::vector<Demand> demands_on(const Problem& problem, Index resource);

/// Of a longer reservation, the later cycles are left to the second rule, which is far cheaper.
inline constexpr Cycle kMostPieces = 256;

/// Keep one for many calls: it reuses its memory.
class HallIntervals {
 public:
  /// One round of both rules from both ends, on windows indexed by node. Each deduction follows
  /// from the windows as they were given. False if they overload the resource; a window that comes
  /// out empty also means that no schedule is left.
  bool narrow(std::span<const Demand> demands, int capacity, std::span<Window> windows,
              std::uint64_t& ticks);

 private:
  struct Piece {
    Window window;
    int amount;
    Index node;
    Cycle offset;  // From the node's cycle to the piece's cell.
  };

  bool avoid_sure_use(std::span<const Demand> demands, int capacity, std::span<Window> windows);
  void sort_by_deadline();
  template <class Raise>
  bool raise_firsts(int capacity, Raise raise);
  void mirror();

  // Cycles are counted from `origin_` here, so that each indexes a cell. The first and the last
  // cell stay empty, which ends every walk.
  Cycle origin_ = 0;
  std::vector<int> fixed_;     // What the nodes with a window of one cycle take.
  std::vector<Piece> pieces_;  // Those of the other nodes.
  std::vector<Piece> sorted_;
  std::vector<Window> sure_;  // For each demand, the cycles that it takes wherever it issues.
  std::vector<int> taken_;
  std::vector<int> filled_;            // It is closed where a Hall interval is.
  std::vector<Cycle> interval_start_;  // It is set at the last cycle of each.
};

}  // namespace supersched
