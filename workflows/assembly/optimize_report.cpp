#include "workflows/assembly/optimize_report.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/assembly/rewriter.hpp"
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

  void add(const CodeRegion& region, const Reordering& reordering) {
    ++regions;
    optimal += reordering.optimal ? 1 : 0;
    rewritten += reordering.order.empty() ? 0 : 1;
    instructions += count_of(region.statements);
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

CycleTotals totals_of(std::span<const CodeRegion> regions,
                      std::span<const Reordering> reorderings) {
  CycleTotals totals;
  for (std::size_t r = 0; r < regions.size(); ++r) totals.add(regions[r], reorderings[r]);
  return totals;
}

std::string describe_order(const Reordering& it) {
  if (!it.withdrawn.empty()) return fmt::format("kept: {}", it.withdrawn);
  return it.optimal ? "optimal" : fmt::format("not proved: at least {:.1f}", it.lower_bound);
}

std::vector<Index> line_numbers(const Listing& listing, std::vector<Index> statements) {
  for (Index& each : statements) each = listing.statements[each].line;
  return statements;
}

void add_function_rows(Table& table, const Listing& listing, std::span<const CodeRegion> regions,
                       std::span<const Reordering> reorderings) {
  const CycleTotals all = totals_of(regions, reorderings);
  table.rows.push_back(all.row(regions.front().owner->function.name,
                               fmt::format("{} of {} optimal", all.optimal, all.regions)));
  for (std::size_t r = 0; r < regions.size(); ++r) {
    const std::vector<Index> lines = line_numbers(listing, regions[r].statements);
    table.rows.push_back(totals_of(regions.subspan(r, 1), reorderings.subspan(r, 1))
                             .row(fmt::format("  lines {}-{}", lines.front(), lines.back()),
                                  describe_order(reorderings[r])));
  }
}

std::string barrier_to_json(const Statement* it) {
  return JsonLine()
      .add("line", it->line)
      .add("kind", kBarrierNames[static_cast<std::size_t>(it->barrier)])
      .add("reason", std::string_view(it->reason))
      .add("text", std::string_view(it->body))
      .finish();
}

std::string region_line(const Listing& listing, const CodeRegion& region,
                        const Reordering& reordering) {
  const std::string weights =
      json_array(std::span(region.block.instructions).subspan(region.statements.size()),
                 [](const Instruction& marker) { return fmt::to_string(marker.exit.value_or(0)); });
  JsonLine line;
  line.add("name", std::string_view(region.block.name))
      .add("function", std::string_view(region.owner->function.name))
      .add("instructions", region.statements.size())
      .add("status", name_of(reordering.optimal ? Status::kOptimal : Status::kFeasible))
      .add("before", reordering.before)
      .add("after", reordering.after)
      .add("lower_bound", reordering.lower_bound)
      .add("rewritten", !reordering.order.empty())
      .add("seconds", reordering.seconds)
      .add("lines", line_numbers(listing, statements_in_order(region, reordering.order)))
      .add("side_exits", line_numbers(listing, region.side_exits))
      .add_json("weights", region.side_exits.empty() ? "[1]" : weights);
  if (!reordering.withdrawn.empty()) line.add("kept", reordering.withdrawn);
  return line.finish();
}

}  // namespace

std::string report_for_terminal(const SourceFile& source, std::span<const Reordering> reorderings) {
  const std::span<const CodeRegion> regions = source.regions;
  Table table{
      .columns = {"function and region", "instructions", "before", "after", "saved %", "order"}};
  for (std::size_t first = 0, end = 0; first < regions.size(); first = end) {
    while (end < regions.size() && regions[end].owner == regions[first].owner) ++end;
    add_function_rows(table, source.listing, regions.subspan(first, end - first),
                      reorderings.subspan(first, end - first));
  }
  const CycleTotals all = totals_of(regions, reorderings);
  return fmt::format(
      "{}\n{} regions: {} rewritten, {} proved optimal. "
      "Cycles: {:.1f} before, {:.1f} after, {:.1f}% saved.\nBarriers left in place: {}"
      "Cycles are those of LLVM's model of {}, with each region counted once. "
      "They are not measured on hardware.\n",
      to_terminal(table), all.regions, all.rewritten, all.optimal, all.before, all.after,
      all.percent_saved(), describe_barriers(source), source.listing.decoder->machine().name);
}

std::string report_as_json(const SourceFile& source, std::span<const Reordering> reorderings) {
  std::string text;
  for (std::size_t r = 0; r < reorderings.size(); ++r) {
    text += region_line(source.listing, source.regions[r], reorderings[r]) + '\n';
  }
  JsonLine barriers;
  for (std::size_t kind = 1; kind < kBarrierNames.size(); ++kind) {
    barriers.add(
        kBarrierNames[kind],
        std::ranges::count(source.barriers, static_cast<Barrier>(kind), &Statement::barrier));
  }
  const CycleTotals all = totals_of(source.regions, reorderings);
  return text +
         JsonLine()
             .add("cpu", std::string_view(source.listing.decoder->machine().name))
             .add("regions", all.regions)
             .add("optimal_regions", all.optimal)
             .add("rewritten_regions", all.rewritten)
             .add("before", all.before)
             .add("after", all.after)
             .add_json("barriers", barriers.finish())
             .add_json("barrier_lines", json_array(source.barriers, barrier_to_json))
             .finish() +
         '\n';
}

}  // namespace supersched::assembly
