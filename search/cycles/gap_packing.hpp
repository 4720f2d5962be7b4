// Bounds the last exit by how one resource packs between serializing instructions.
//
// A chain of them cuts time into gaps, and nothing holds a unit across a cut. Let the resource have
// two units, and let the lengths of all its long reservations share a factor. Then long ones cannot
// fill a gap but for one cycle of one unit, since the two units would end at different times. So a
// gap that must hold one short instruction needs another, or it has an idle slot. Matching such
// gaps to the short instructions that could join them gives the least number of idle slots before
// each cut, and those count as work. This is the loss in chains of multiplies and carries.
#pragma once

#include <vector>

#include "search/cycles/frontier.hpp"

namespace supersched::cycles {

inline constexpr Technique kGapPacking{"gap-packing", {Rule::kPins}};

class GapPacking {
 public:
  /// One for each resource on which some gap must hold just one short instruction.
  static std::vector<GapPacking> find_all(const RankedProblem& ranked);

  [[nodiscard]] Index resource() const { return resource_; }

  /// Whether the last exit must issue after `cycle`. If so, it adds to `witnesses` the nodes that
  /// prove it, given the frontier's holds on the resource.
  bool is_late(const Frontier& frontier, Cycle cycle, MutableNodeSet witnesses,
               std::uint64_t& ticks) const;

 private:
  /// A node that reserves the resource.
  struct Use {
    Index node;
    int work;
    Index first_gap;  // The first in which it can issue.
  };
  struct Gap {
    Index cut;                  // The serializing node that ends it.
    std::vector<Use> last_for;  // The nodes that can issue in no later gap.
    bool has_lone_node = false;
  };

  GapPacking(const RankedProblem& ranked, Index resource) : ranked_(&ranked), resource_(resource) {}
  bool list_gaps(std::span<const Index> cuts);
  [[nodiscard]] bool open_gap_needs_a_slot(const Frontier& frontier, const Gap& gap) const;

  const RankedProblem* ranked_;
  Index resource_;
  Cycle factor_ = 0;  // Of the lengths of all long reservations, or 0 if there is none.
  std::vector<Gap> gaps_;
};

}  // namespace supersched::cycles
