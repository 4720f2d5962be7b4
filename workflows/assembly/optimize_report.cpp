#include "workflows/assembly/optimize_report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/json_line.hpp"
#include "workflows/output/table.hpp"

namespace supersched::assembly {
namespace {

struct CycleTotals {
  Index regions = 0;
  Index optimal = 0;
  Index rewritten = 0;
  Index instructions = 0;
  double before = 0;
  double after = 0;

  void add(const Region& region, const Reordering& reordering) {
    ++regions;
    optimal += reordering.optimal ? 1 : 0;
    rewritten += reordering.lines.empty() ? 0 : 1;
    instructions += count_of(region.lines);
    before += reordering.before;
    after += reordering.after;
  }

  [[nodiscard]] double percent_saved() const { return before > 0 ? 100 * (1 - after / before) : 0; }

  [[nodiscard]] std::vector<Cell> row(std::string name, std::string proof) const {
    return {std::move(name),
            instructions,
            Cell::number(before, 1),
            Cell::number(after, 1),
            Cell::number(percent_saved(), 1),
            std::move(proof)};
  }
};

CycleTotals totals_of(std::span<const Region> regions, std::span<const Reordering> reorderings) {
  CycleTotals totals;
  for (std::size_t r = 0; r < regions.size(); ++r) totals.add(regions[r], reorderings[r]);
  return totals;
}

void add_function_rows(Table& table, std::span<const Region> regions,
                       std::span<const Reordering> reorderings) {
  const CycleTotals all = totals_of(regions, reorderings);
  table.rows.push_back(all.row(std::string(regions.front().function),
                               fmt::format("{} of {} optimal", all.optimal, all.regions)));
  for (std::size_t r = 0; r < regions.size(); ++r) {
    const std::vector<Index>& lines = regions[r].lines;
    table.rows.push_back(
        totals_of(regions.subspan(r, 1), reorderings.subspan(r, 1))
            .row(fmt::format("  lines {}-{}", lines.front() + 1, lines.back() + 1),
                 reorderings[r].optimal
                     ? "optimal"
                     : fmt::format("not proved: at least {:.1f}", reorderings[r].lower_bound)));
  }
}

std::vector<Index> line_numbers(std::vector<Index> lines) {
  lines.erase(std::ranges::unique(lines).begin(), lines.end());
  for (Index& line : lines) ++line;
  return lines;
}

std::string region_line(const Region& region, const Reordering& reordering) {
  const std::string weights =
      json_array(std::span(region.block.instructions).subspan(region.lines.size()),
                 [](const Instruction& marker) { return fmt::to_string(marker.exit.value_or(0)); });
  return JsonLine()
      .add("name", std::string_view(region.block.name))
      .add("function", region.function)
      .add("instructions", region.lines.size())
      .add("status", name_of(reordering.optimal ? Status::kOptimal : Status::kFeasible))
      .add("before", reordering.before)
      .add("after", reordering.after)
      .add("lower_bound", reordering.lower_bound)
      .add("rewritten", !reordering.lines.empty())
      .add("seconds", reordering.seconds)
      .add("lines", line_numbers(reordering.lines.empty() ? region.lines : reordering.lines))
      .add("side_exits", line_numbers(region.side_exits))
      .add_json("weights", region.side_exits.empty() ? "[1]" : weights)
      .finish();
}

}  // namespace

std::string report_for_terminal(const SourceFile& source, std::span<const Reordering> reorderings) {
  const std::span<const Region> regions = source.regions;
  Table table{
      .columns = {"function and region", "instructions", "before", "after", "saved %", "order"}};
  for (std::size_t first = 0, end = 0; first < regions.size(); first = end) {
    while (end < regions.size() && regions[end].function == regions[first].function) ++end;
    add_function_rows(table, regions.subspan(first, end - first),
                      reorderings.subspan(first, end - first));
  }
  const CycleTotals all = totals_of(regions, reorderings);
  return fmt::format(
      "{}\n{} regions: {} rewritten, {} proved optimal. Cycles: {:.1f} before, {:.1f} after, "
      "{:.1f}% "
      "saved.\nBarriers left in place: {}.\nCycles are those of LLVM's model of {}, with each "
      "region "
      "counted once. They are not measured on hardware.\n",
      to_terminal(table), all.regions, all.rewritten, all.optimal, all.before, all.after,
      all.percent_saved(), describe_barriers(source.barriers),
      source.listing->decoder.machine().name);
}

std::string report_as_json(const SourceFile& source, std::span<const Reordering> reorderings) {
  std::string text;
  for (std::size_t r = 0; r < reorderings.size(); ++r) {
    text += region_line(source.regions[r], reorderings[r]) + '\n';
  }
  JsonLine barriers;
  for (std::size_t kind = 1; kind < kBarrierNames.size(); ++kind) {
    barriers.add(kBarrierNames[kind], source.barriers[kind]);
  }
  const CycleTotals all = totals_of(source.regions, reorderings);
  return text +
         JsonLine()
             .add("cpu", std::string_view(source.listing->decoder.machine().name))
             .add("regions", all.regions)
             .add("optimal_regions", all.optimal)
             .add("rewritten_regions", all.rewritten)
             .add("before", all.before)
             .add("after", all.after)
             .add_json("barriers", barriers.finish())
             .finish() +
         '\n';
}

}  // namespace supersched::assembly
