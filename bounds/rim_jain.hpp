// The relaxation of Rim and Jain (1994).
//
// It forgets the edges, keeping only each node's first cycle (its head) and its distance to a
// target (its tail), and cuts reservations into pieces of one unit for one cycle. Each resource is
// then a set of unit jobs on identical machines. Placing the longest tail first, each in the first
// cycle with room, gives the least possible max(cycle + tail). Every real schedule is some
// placement of the same pieces, so the target cannot issue sooner. It takes nearly linear time.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "models/problem.hpp"

namespace supersched {

/// Keep one for many bounds: it reuses its memory.
class RimJain {
 public:
  explicit RimJain(const Problem& problem);

  /// The node issues in `head` or later, and the target `tail` or more cycles after it.
  void add(Index node, Cycle head, Cycle tail);
  /// The same with time running backwards: heads are distances to the end of the schedule, and
  /// the target issues `tail` or more cycles before the node.
  void add_mirrored(Index node, Cycle head, Cycle tail);
  /// The target's least cycle, given what was added since the last call.
  Cycle bound();

  /// The bound over all nodes whose tail to `target` is not negative.
  Cycle bound(Index target, std::span<const Cycle> heads, std::span<const Cycle> tails);

  /// The effort spent since the last call, for a Budget.
  std::uint64_t take_ticks();

 private:
  struct Piece {
    Cycle head;
    Cycle tail;
    std::int16_t resource;
    std::int16_t amount;
  };

  void add_piece(const Reservation& use, Cycle head, Cycle tail) {
    pieces_.push_back({head, tail, static_cast<std::int16_t>(use.resource),
                       static_cast<std::int16_t>(use.amount)});
  }
  void sort_by_falling_tail(Cycle shortest, Cycle longest);

  const Problem* problem_;
  Cycle longest_path_ = -kNever;
  std::uint64_t ticks_ = 0;
  std::vector<Piece> pieces_;
  std::vector<Piece> sorted_;
  std::vector<int> cells_;
};

}  // namespace supersched
