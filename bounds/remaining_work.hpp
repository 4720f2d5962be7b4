// Bounds each exit of a partial schedule by the work that is left.
//
// Take the remaining pieces of one resource whose tail to the exit is q or more. They start now
// at the earliest, the resource serves at most its capacity in a cycle, and the exit follows the
// last of them by q. This is Rim-Jain with every head equal to now, so a scan of a list sorted
// beforehand decides it, and the pieces up to the deciding one are a short proof of it.
#pragma once

#include <span>
#include <vector>

#include "bounds/critical_path.hpp"
#include "bounds/node_set.hpp"

namespace supersched {

/// What instructions that have issued still take of one resource, from now on.
struct Backlog {
  int units = 0;  ///< Summed over the cycles.
  /// Work of up to this much may finish before the backlog does, and so is not delayed by all of
  /// it.
  int passable = 0;

  [[nodiscard]] int ahead_of(int work) const { return work > passable ? units : 0; }
};

/// The last cycles before an exit hold at most `work` of a resource, and so leave `idle` units
/// unused. Any more work than that begins before them, and takes `idle` units longer.
struct EndWaste {
  int work = kNever;
  int idle = -kNever;
};

/// One resource's work before one exit.
class WorkList {
 public:
  WorkList(const Problem& problem, Index resource, std::span<const Cycle> tails,
           EndWaste waste = {});

  [[nodiscard]] Index resource() const { return resource_; }
  [[nodiscard]] bool empty() const { return pieces_.empty(); }

  /// Moves `start` past pieces that have issued. Scans from there see all that remain.
  void skip_issued(Index& start, NodeSet remaining) const {
    while (start < count_of(pieces_) && !contains(remaining, pieces_[start].node)) ++start;
  }

  /// The least number of cycles from now to the exit, or `known` if that is more.
  Cycle distance(Index start, NodeSet remaining, Backlog backlog, Cycle known,
                 std::uint64_t& ticks) const;

  struct Proof {
    Index size;  ///< How many nodes it names.
    bool needs_backlog;
  };
  /// Adds to `nodes` the fewest whose work proves `distance`, which must be provable.
  Proof prove(Index start, NodeSet remaining, Backlog backlog, Cycle distance,
              MutableNodeSet nodes) const;

 private:
  /// A length is counted in units: capacity x cycles.
  struct Piece {
    Index node;
    int amount;
    int tail_length;
    int longest_from_here;  ///< Of work + tail, over this and later pieces, if all remain.
  };

  /// What follows `work`, of which `piece` is the last.
  [[nodiscard]] int length_after(const Piece& piece, int work, Backlog backlog) const {
    return std::max(piece.tail_length,
                    work > waste_.work + backlog.passable ? waste_.idle : -kNever);
  }

  EndWaste waste_;
  Index resource_;
  int capacity_;
  std::vector<Piece> pieces_;  // By falling tail.
};

}  // namespace supersched
