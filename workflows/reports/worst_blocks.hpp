// The few blocks that lose most cycles, kept while any number go by.
#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "workflows/output/drawings.hpp"
#include "workflows/output/report.hpp"
#include "workflows/reports/measured_block.hpp"

namespace supersched {

class WorstBlocks {
 public:
  explicit WorstBlocks(Index capacity) : capacity_(capacity) {}

  /// Takes a schedule that costs more than the block's best one. `cycles` is a JSON array.
  void offer(const MeasuredBlock& block, std::string_view scheduler, double cost, Json cycles) {
    const Range lost = block.facts.frequency * block.optimum.cycles_above(cost);
    if (count_of(entries_) == capacity_ && (capacity_ == 0 || lost.low <= entries_.back().lost.low))
      return;
    keep({block.facts, block.optimum, std::string(block.block_json), std::string(scheduler), cost,
          cycles.integers(), lost});
  }

  void offer_worst_of(const WorstBlocks& other) {
    if (!other.entries_.empty()) keep(other.entries_.front());
  }

  [[nodiscard]] Table table(std::string title) const {
    Table table{
        std::move(title),
        {"rank", "block", "scheduler", "size", "frequency", "cost", "optimum", "cycles lost"}};
    for (const Entry& entry : entries_) {
      table.rows.push_back(
          {table.rows.size() + 1, entry.facts.name, entry.scheduler, entry.facts.size,
           Cell::number(entry.facts.frequency, 0), Cell::number(entry.cost, 3),
           Cell::range(entry.optimum.lower_bound, entry.optimum.cost, 3), entry.lost.cell(1)});
    }
    if (entries_.empty()) table.note = "None is known to lose any.";
    return table;
  }

  /// Draws each listed schedule beside its block's best.
  [[nodiscard]] std::vector<Figure> figures(const Machine& machine) const {
    std::vector<Figure> figures;
    for (const Entry& entry : entries_) {
      const Optimum& optimum = entry.optimum;
      const std::array schedules{titled_schedule(entry.scheduler, entry.cost, entry.cycles),
                                 titled_schedule(optimum.proved() ? "optimal" : "best found",
                                                 optimum.cost, optimum.cycles)};
      figures.push_back(
          {fmt::format("{}. {} loses {} cycles", figures.size() + 1, entry.facts.name,
                       entry.lost.cell(1).text),
           schedule_chart(parse_block({.text = entry.block_json}), machine, schedules)});
    }
    return figures;
  }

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

  void keep(Entry entry) {
    const auto loses_more = [](const Entry& a, const Entry& b) { return a.lost.low > b.lost.low; };
    const auto place = std::ranges::upper_bound(entries_, entry, loses_more);
    entries_.insert(place, std::move(entry));
    if (count_of(entries_) > capacity_) entries_.pop_back();
  }

  Index capacity_;
  std::vector<Entry> entries_;  // The worst comes first, and ties are in input order.
};

}  // namespace supersched
