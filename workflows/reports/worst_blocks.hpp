// The few blocks that lose most cycles, kept while any number go by.
#pragma once

#include <string>
#include <vector>

#include "workflows/output/report.hpp"
#include "workflows/reports/measured_block.hpp"

namespace supersched {

class WorstBlocks {
 public:
  /// The table has the scheduler's name in this column.
  static constexpr std::size_t kSchedulerColumn = 2;

  explicit WorstBlocks(Index capacity) : capacity_(capacity) {}

  /// Takes a schedule that costs more than the block's best one. `cycles` is a JSON array. Inlining
  /// and unrolling fill a program with copies of a block, and only the one that loses most is kept.
  void offer(const MeasuredBlock& block, std::string_view scheduler, double cost, Json cycles);

  /// Takes the other's worst, even if another scheduler's is the same block.
  void offer_worst_of(const WorstBlocks& other);

  [[nodiscard]] Table table(std::string title) const;

  /// Draws each listed schedule beside its block's best.
  [[nodiscard]] std::vector<Figure> figures(const Machine& machine) const;

 private:
  struct Entry {
    BlockFacts facts;
    Optimum optimum;
    Block block;
    std::string scheduler;
    double cost;
    Schedule cycles;
    Range lost;

    /// A copy has the same instructions in any order, and the same edges or the same optimum.
    [[nodiscard]] bool is_copy_of(const Entry& other) const;
  };

  void keep(Entry entry);

  Index capacity_;
  std::vector<Entry> entries_;  // The worst comes first, and ties are in input order.
  bool left_out_copies_ = false;
};

}  // namespace supersched
