// The shape of a treegion. Its nodes are called segments here, since a Problem's nodes are its
// instructions.
#pragma once

#include <vector>

#include "models/block.hpp"

namespace supersched {

inline constexpr Index kNoSegment = -1;

/// The stretch of a path that one exit closes.
struct Segment {
  Index parent;       ///< kNoSegment for the root.
  Index end;          ///< The exit that closes it.
  Index subtree_end;  ///< The segments from this one up to, not including, that one are below it.
  Index first_path;   ///< The paths through it are `path_count` neighbours, from this one on.
  Index path_count;
};

struct Tree {
  /// In preorder, the likelier child first. So path 0 is the preferred one.
  std::vector<Segment> segments;
  /// For each instruction, the deepest segment that it may be in.
  std::vector<Index> home;

  [[nodiscard]] Index path_count() const { return segments.empty() ? 1 : segments[0].path_count; }
  [[nodiscard]] bool is_end(Index instruction) const {
    return segments[home[instruction]].end == instruction;
  }
  /// Whether segment `upper` is `lower`, or lies on the way from the root to it.
  [[nodiscard]] bool leads_to(Index upper, Index lower) const {
    return upper <= lower && lower < segments[upper].subtree_end;
  }
  /// The segment in which an instruction lands if it issues in `cycle`. `end_cycle(s)` says when
  /// segment `s` ends; too late an answer can only put the instruction on more paths.
  template <class EndCycle>
  [[nodiscard]] Index landing(Index instruction, Cycle cycle, EndCycle&& end_cycle) const {
    Index segment = home[instruction];
    if (is_end(instruction)) return segment;
    while (segment != 0 && end_cycle(segments[segment].parent) >= cycle) {
      segment = segments[segment].parent;
    }
    return segment;
  }
};

/// Throws InputError unless the block's nodes form one tree, closed by exactly its exits, that
/// holds every instruction.
void require_tree(const Block& block);

/// The tree of a valid treegion. `exits` are its exits_of, and are put in the segments' order.
Tree make_tree(const Block& block, std::vector<Exit>& exits);

}  // namespace supersched
