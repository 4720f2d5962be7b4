// What the rest of a schedule must cost, from frontiers that were searched to the end.
//
// Two frontiers with the same nodes left have the same values live. So any completion of one, put
// off until the other's latencies and holds are over, completes the other. A bound on one is then a
// bound on the other, less the cost of that delay. Whole sets are compared: a collision would be a
// false proof.
#pragma once

#include <vector>

#include "search/cycles/frontier.hpp"

namespace supersched::registers {

using cycles::Frontier;

class FrontierTable {
 public:
  /// When the memory is used up, it forgets everything and starts again.
  FrontierTable(const RankedProblem& ranked, std::size_t memory_bytes);

  /// Notes that no schedule through the frontier, at the start of its cycle, costs less.
  void add(const Frontier& frontier, Cost bound);
  /// The best such bound that follows, or 0. It stops looking once it has `enough`.
  Cost bound(const Frontier& frontier, Cost enough, std::uint64_t& ticks) const;

 private:
  /// Its cost and its cycles are counted from the frontier's cycle.
  struct Entry {
    Cost cost;
    std::size_t hash;
    Index next;  // In its bucket.
    Index first_release;
    Index first_hold;
    std::int16_t release_count;
    std::int16_t hold_count;
  };

  [[nodiscard]] Cost cost_until_now(const Frontier& frontier) const;
  [[nodiscard]] Cycle delay_to_match(const Entry& entry, const Frontier& frontier) const;
  void link(Index entry);

  const RankedProblem* ranked_;
  std::size_t memory_bytes_;
  std::vector<Index> buckets_;
  std::vector<Entry> entries_;
  std::vector<Word> sets_;  // Each entry's remaining nodes.
  std::vector<cycles::Release> releases_;
  std::vector<cycles::Hold> holds_;
};

}  // namespace supersched::registers
