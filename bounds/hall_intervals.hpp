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

/// Keep one for many calls: it reuses its memory.
class HallIntervals {
 public:
  /// One round of both rules from both ends, on windows indexed by node. False if no schedule is
  /// left, and then the windows mean nothing.
  bool narrow(std::span<const Demand> demands, int capacity, std::span<Window> windows,
              std::uint64_t& ticks);

 private:
  struct Piece {
    Window window;
    int amount;
    Index node;
    Cycle offset;
  };

  bool avoid_sure_use(std::span<const Demand> demands, int capacity, std::span<Window> windows);
  bool raise_firsts(int capacity);
  void mirror_pieces();

  Window span_{};  // Of all pieces.
  std::vector<Piece> pieces_;
  std::vector<int> taken_;
  std::vector<int> filled_;  // Closed where a Hall interval is.
  std::vector<Cycle> interval_start_;
};

}  // namespace supersched
