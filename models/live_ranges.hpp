// A block's values as the solver sees them, and counting those that are live.
#pragma once

#include <span>
#include <vector>

#include <boost/container/small_vector.hpp>

#include "models/block.hpp"
#include "models/machine.hpp"

namespace supersched {

inline constexpr int kNoRegisterLimit = kNever;

/// A number for each register file.
using PerFile = boost::container::small_vector<int, 4>;

struct LiveRange {
  Index file;
  Index def;  ///< kNoNode if it is live from cycle 0.
  Index first_use;
  Index use_count;
  bool live_out;
};

struct LiveRanges {
  LiveRanges() = default;
  LiveRanges(const Block& block, const Machine& machine);

  /// They do not repeat, and none is the def.
  [[nodiscard]] std::span<const Index> uses_of(const LiveRange& range) const {
    return std::span(uses).subspan(range.first_use, range.use_count);
  }
  [[nodiscard]] Index file_count() const { return count_of(limits); }
  [[nodiscard]] bool is_limited(Index file) const { return limits[file] != kNoRegisterLimit; }

  /// The def of a value that finds no register in this schedule, or kNoNode. If the values from
  /// before the block are too many already, it is node 0.
  [[nodiscard]] Index first_overflow(std::span<const Cycle> cycles) const;

  std::vector<LiveRange> ranges;
  std::vector<Index> uses;
  /// Of each file, in order of first mention. One with a register for every value has no limit.
  PerFile limits;
};

/// Counts the live values while nodes issue one after another, and are taken back in reverse.
class LiveCounter {
 public:
  LiveCounter(const LiveRanges& values, Index nodes);

  /// These give indices into LiveRanges::ranges.
  [[nodiscard]] std::span<const Index> defined_by(Index node) const { return row(2 * node); }
  [[nodiscard]] std::span<const Index> used_by(Index node) const { return row(2 * node + 1); }

  /// A value's uses that are still to come. Being live out counts as one.
  [[nodiscard]] Index uses_left(Index value) const { return uses_left_[value]; }
  /// The values that are defined, and have a use left.
  [[nodiscard]] const PerFile& live() const { return live_; }
  /// The pressure in a cycle that issued these nodes last. It also counts their values that are
  /// dead already.
  [[nodiscard]] PerFile pressure(std::span<const Index> cycle) const;
  /// How many more values of the file would be live if the node issued next. One that is never
  /// used counts too.
  [[nodiscard]] int growth(Index node, Index file) const;

  void issue(Index node) {
    for (const Index v : defined_by(node)) live_[file_of(v)] += uses_left_[v] > 0 ? 1 : 0;
    for (const Index v : used_by(node)) live_[file_of(v)] -= --uses_left_[v] == 0 ? 1 : 0;
  }
  void take_back(Index node) {
    for (const Index v : used_by(node)) live_[file_of(v)] += uses_left_[v]++ == 0 ? 1 : 0;
    for (const Index v : defined_by(node)) live_[file_of(v)] -= uses_left_[v] > 0 ? 1 : 0;
  }

  [[nodiscard]] Index file_of(Index value) const { return values_->ranges[value].file; }

 private:
  [[nodiscard]] std::span<const Index> row(Index r) const {
    return {rows_.data() + first_[r], rows_.data() + first_[r + 1]};
  }

  const LiveRanges* values_;
  std::vector<Index> first_;  // Into rows_: each node has a row of defs, and then one of uses.
  std::vector<Index> rows_;
  std::vector<Index> uses_left_;
  PerFile live_;
};

}  // namespace supersched
