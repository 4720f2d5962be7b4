// Rim and Jain's relaxation, on a tree: do the paths together fit into the cycles that they share?
//
// Reservations are cut into pieces of one cycle, each with its node's window. Every segment is
// taken to end in its first possible cycle, and a piece counts only on one path through its node's
// segment and on those that still run together with that path. Both can only free resources.
// Going back in time from the leaves, each cycle takes the waiting pieces that are released last,
// and a segment hands the rest to its parent. All pieces that wait in one place have the same
// cycles left but for their release, so this finds a placement whenever there is one.
#pragma once

#include <span>
#include <vector>

#include "cp/filters/filter.hpp"

namespace supersched::cp {

class SharedCycles final : public Filter {
 public:
  SharedCycles(const Problem& problem, Index resource);

  /// It only ever fails, and narrows nothing.
  bool narrow(std::span<Window> windows, std::uint64_t& ticks) override;

 private:
  struct Piece {
    Cycle first;
    Cycle last;
    int amount;
  };

  /// What is above the root ends before cycle 1.
  [[nodiscard]] Cycle last_cycle(Index segment) const {
    return segment == kNoSegment ? 0 : last_cycles_[segment];
  }
  void hand_out(const Demand& demand, Window window);
  bool fill(Index segment, std::uint64_t& ticks);

  const Tree* tree_;
  int capacity_;
  std::vector<Demand> demands_;
  std::vector<Cycle> last_cycles_;          // One for each segment. A leaf goes on for ever.
  std::vector<std::vector<Piece>> pieces_;  // For each segment: those that may use its cycles.
  /// For each segment: what its end takes of the last cycle of the segment above, and the most that
  /// the ends below it take of its own last cycle on one path.
  std::vector<int> end_above_;
  std::vector<int> ends_below_;
  std::vector<Piece> waiting_;  // A heap.
};

}  // namespace supersched::cp
