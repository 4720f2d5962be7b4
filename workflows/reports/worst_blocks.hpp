// The few blocks that lose most cycles, kept while any number go by.
#pragma once

#include <string>
#include <vector>

#include "workflows/output/report.hpp"
#include "workflows/reports/measured_block.hpp"

namespace supersched {

class WorstBlocks {
 public:
  explicit WorstBlocks(Index capacity) : capacity_(capacity) {}

  /// Takes a schedule that costs more than the block's best one. `cycles` is a JSON array.
  void offer(const MeasuredBlock& block, std::string_view scheduler, double cost, Json cycles);
  void offer_worst_of(const WorstBlocks& other);

  [[nodiscard]] Table table(std::string title) const;
  /// Draws each listed schedule beside its block's best.
  [[nodiscard]] std::vector<Figure> figures(const Machine& machine) const;

 private:
  struct Entry {
    BlockFacts facts;
    Optimum optimum;
    std::string block_json;
    std::string scheduler;
    double cost;
    Schedule cycles;
    Range lost;
  };

  template <class MakeEntry>
  void keep_if_worse(double lost, MakeEntry make_entry);

  Index capacity_;
  std::vector<Entry> entries_;  // The worst comes first, and ties are in input order.
};

}  // namespace supersched
