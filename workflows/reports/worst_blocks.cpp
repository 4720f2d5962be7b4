#include "workflows/reports/worst_blocks.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "workflows/output/drawings.hpp"

namespace supersched {
namespace {

/// Lists what a machine sees of each instruction, in an order that is not the block's.
auto sorted_kinds(const Block& block) {
  std::vector<std::tuple<std::string_view, Cycle, Cycle, bool, bool>> kinds;
  for (const Instruction& it : block.instructions) {
    kinds.emplace_back(it.class_name, it.latency, it.occupancy, it.serializing,
                       it.exit.has_value());
  }
  std::ranges::sort(kinds);
  return kinds;
}

}  // namespace

bool WorstBlocks::Entry::is_copy_of(const Entry& other) const {
  return facts.size == other.facts.size &&
         (optimum.cost == other.optimum.cost || block.edges == other.block.edges) &&
         sorted_kinds(block) == sorted_kinds(other.block);
}

void WorstBlocks::offer(const MeasuredBlock& block, std::string_view scheduler, double cost,
                        Json cycles) {
  const Range lost = block.facts.frequency * block.optimum.cycles_above(cost);
  if (count_of(entries_) == capacity_ && (capacity_ == 0 || lost.low <= entries_.back().lost.low))
    return;
  Entry entry{block.facts,
              block.optimum,
              parse_block({.text = block.block_json}),
              std::string(scheduler),
              cost,
              cycles.integers(),
              lost};
  const auto is_copy = [&](const Entry& listed) { return entry.is_copy_of(listed); };
  if (const auto copy = std::ranges::find_if(entries_, is_copy); copy != entries_.end()) {
    left_out_copies_ = true;
    if (copy->lost.low >= lost.low) return;
    std::erase_if(entries_, is_copy);
  }
  keep(std::move(entry));
}

void WorstBlocks::offer_worst_of(const WorstBlocks& other) {
  if (!other.entries_.empty()) keep(other.entries_.front());
}

void WorstBlocks::keep(Entry entry) {
  const auto loses_more = [](const Entry& a, const Entry& b) { return a.lost.low > b.lost.low; };
  const auto place = std::ranges::upper_bound(entries_, entry, loses_more);
  entries_.insert(place, std::move(entry));
  if (count_of(entries_) > capacity_) entries_.pop_back();
}

Table WorstBlocks::table(std::string title) const {
  Table table{
      std::move(title),
      {"rank", "block", "scheduler", "size", "frequency", "cost", "optimum", "cycles lost"}};
  for (const Entry& entry : entries_) {
    table.rows.push_back(
        {table.rows.size() + 1, entry.facts.name, entry.scheduler, entry.facts.size,
         Cell::amount(entry.facts.frequency), Cell::number(entry.cost, 2),
         Cell::range(entry.optimum.lower_bound, entry.optimum.cost, 2), entry.lost.amount()});
  }
  if (entries_.empty())
    table.note = capacity_ > 0 ? "None is known to lose any." : "None was asked for.";
  if (left_out_copies_) table.note = "Of a block's copies, only the one that loses most is listed.";
  return table;
}

std::vector<Figure> WorstBlocks::figures(const Machine& machine) const {
  std::vector<Figure> figures;
  for (const Entry& entry : entries_) {
    const Optimum& optimum = entry.optimum;
    const std::size_t rank = figures.size() + 1;
    const std::array schedules{
        titled_schedule(entry.scheduler, entry.cost, entry.cycles),
        titled_schedule(optimum.proved() ? "optimal" : "best found", optimum.cost, optimum.cycles)};
    figures.push_back(
        {fmt::format("worst-{}", rank),
         fmt::format("{}. {} loses {} cycles", rank, entry.facts.name, entry.lost.amount().text),
         schedule_chart(entry.block, machine, schedules)});
  }
  return figures;
}

}  // namespace supersched
