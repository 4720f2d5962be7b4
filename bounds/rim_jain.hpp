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
#include "models/technique.hpp"

namespace supersched {

inline constexpr Technique kRimJain{
    "rim-jain",
    kSideConstraints.with({Rule::kPins, Rule::kPinsAhead, Rule::kTree, Rule::kPipeline})};

/// Keep one for many bounds: it reuses its memory.
class RimJain {
 public:
  explicit RimJain(const Problem& problem);

  /// The node issues in `head` or later, and the target `tail` or more cycles after it.
  void add(Index node, Cycle head, Cycle tail) { add_layers(node, head, tail, 1); }

  /// The same with time running backwards: heads are distances to the end of the schedule, and
  /// the target issues `tail` or more cycles before the node.
  void add_mirrored(Index node, Cycle head, Cycle tail) { add_layers(node, head, tail, -1); }

  /// The target's least cycle, given what was added since the last call.
  Cycle bound();

  /// The bound over all nodes whose tail to `target` is not negative.
  Cycle bound(Index target, std::span<const Cycle> heads, std::span<const Cycle> tails);

  /// The effort spent since the last call, for a Budget.
  std::uint64_t take_ticks();

 private:
  /// One bound cannot be interrupted, so past this many it leaves out all but each node's first.
  static constexpr std::size_t kMostLayers = 1 << 19;

  /// All that a node reserves in the cycle that comes `offset` after its issue.
  struct Layer {
    Cycle head;
    Cycle tail;
    Index kind;
    Cycle offset;
  };

  void add_layers(Index node, Cycle head, Cycle tail, int direction) {
    const Index kind = problem_->nodes[node].kind;
    for (Cycle k = 0; k < problem_->kinds[kind].occupancy; ++k) {
      if (k > 0 && layers_.size() > kMostLayers) break;
      layers_.push_back({head + direction * k, tail - direction * k, kind, k});
    }
  }

  void sort_by_falling_tail(Cycle shortest, Cycle longest);

  const Problem* problem_;
  std::uint64_t ticks_ = 0;
  std::vector<Layer> layers_;
  std::vector<Layer> sorted_;
  std::vector<int> cells_;
};

}  // namespace supersched
