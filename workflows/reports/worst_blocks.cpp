#include "workflows/reports/worst_blocks.hpp"

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "workflows/output/schedule_chart.hpp"

namespace supersched {

template <class MakeEntry>
void WorstBlocks::keep_if_worse(double lost, MakeEntry make_entry) {
  const auto place = std::ranges::upper_bound(entries_, lost, std::greater{},
                                              [](const Entry& entry) { return entry.lost.low; });
  if (place - entries_.begin() >= capacity_) return;
  entries_.insert(place, make_entry());
  if (count_of(entries_) > capacity_) entries_.pop_back();
}

void WorstBlocks::offer(const MeasuredBlock& block, std::string_view scheduler, double cost,
                        Json cycles) {
  const Range lost = block.facts.frequency * block.optimum.cycles_above(cost);
  keep_if_worse(lost.low, [&] {
    return Entry{block.facts,
                 block.optimum,
                 std::string(block.block_json),
                 std::string(scheduler),
                 cost,
                 cycles.integers(),
                 lost};
  });
}

void WorstBlocks::offer_worst_of(const WorstBlocks& other) {
  if (other.entries_.empty()) return;
  keep_if_worse(other.entries_.front().lost.low, [&] { return other.entries_.front(); });
}

Table WorstBlocks::table(std::string title) const {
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

std::vector<Figure> WorstBlocks::figures(const Machine& machine) const {
  std::vector<Figure> figures;
  for (const Entry& entry : entries_) {
    const Optimum& optimum = entry.optimum;
    const std::array schedules{
        titled_schedule(entry.scheduler, entry.cost, entry.cycles),
        titled_schedule(optimum.proved() ? "optimal" : "best found", optimum.cost, optimum.cycles)};
    figures.push_back(
        {fmt::format("{}. {} loses {} cycles", figures.size() + 1, entry.facts.name,
                     entry.lost.cell(1).text),
         schedule_chart(parse_block({.text = entry.block_json}), machine, schedules)});
  }
  return figures;
}

}  // namespace supersched
