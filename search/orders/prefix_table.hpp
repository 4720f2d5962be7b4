// What is proved of the prefixes seen so far, relative to their present cycle.
//
// Where nobody picks units, a pipeline is monotone: with the same nodes to come, a state in which
// nothing is later does at least as well. So a bound on one prefix, less the cycles by which that
// prefix must be shifted until nothing in it is later than in another, holds for the other. Picks
// in turn can reward a delay, so there a bound holds only for the very same state.
//
// Whole keys are compared: a collision would be a false proof.
#pragma once

#include <vector>

#include "search/orders/prefix.hpp"

namespace supersched::orders {

class PrefixTable {
 public:
  PrefixTable(const Facts& facts, Picks picks, std::size_t memory_bytes);

  /// Notes that the open exits cost at least `cost`.
  void add(const Prefix& prefix, Cost cost, std::uint64_t& ticks);
  /// The best known bound on the open exits, or one that reaches `enough`. `bound` has just been
  /// computed for this prefix.
  Cost find(const Prefix& prefix, const PrefixBound& bound, Cost enough, std::uint64_t& ticks);

 private:
  static constexpr std::uint32_t kNone = ~0U;
  /// A place is one of the pipeline's units, the write-back, or kFirstNode + a node.
  static constexpr Index kWriteBack = limits::kPipelineUnits;
  static constexpr Index kFirstNode = kWriteBack + 1;

  struct Wait {
    Index place;
    Cycle cycles;
  };
  struct Entry {
    Cost cost;
    std::uint32_t next;
    std::uint32_t first_wait;
    std::uint16_t wait_count;
    std::uint8_t slots_used;
    bool opened;
  };
  struct Bucket {
    std::uint32_t hash = 0;
    std::uint32_t first_word = 0;  // In `keys_`, the key's size stands here and the key follows.
    std::uint32_t entry = kNone;
  };

  Entry describe(const Prefix& prefix);
  Bucket& bucket_of(const Prefix& prefix, const Entry& now);
  [[nodiscard]] Cycle end_of_wait(Index place, const Prefix& prefix,
                                  const PrefixBound& bound) const;
  [[nodiscard]] Cycle shift(const Entry& old, const Entry& now, const Prefix& prefix,
                            const PrefixBound& bound) const;
  void make_room();

  const Facts* facts_;
  Picks picks_;
  std::size_t memory_bytes_;
  std::vector<Bucket> buckets_;
  std::size_t key_count_ = 0;
  std::vector<Word> keys_;
  std::vector<Entry> entries_;
  std::vector<Wait> waits_;
  std::vector<Wait> own_waits_;  // These three describe the prefix in hand.
  std::vector<Word> own_key_;
  std::uint32_t own_hash_ = 0;
};

}  // namespace supersched::orders
