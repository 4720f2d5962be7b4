#include "workflows/assembly/optimize_report.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "compiler/assembly/rewriter.hpp"
#include "formats/json_line.hpp"
#include "models/result.hpp"
#include "workflows/assembly/places.hpp"
#include "workflows/output/table.hpp"

namespace supersched::assembly {
namespace {

/// They are in the order of Obstacle.
constexpr std::array<std::string_view, 6> kObstacleNames{"unit",      "chain",   "memory_order",
                                                         "registers", "overlap", "issue_order"};

struct CycleTotals {
  CycleTotals(const SourceFile& source, std::span<const RegionResult> results) {
    for (std::size_t r = 0; r < results.size(); ++r) {
      const RegionResult& it = results[r];
      optimal += it.is_optimal() ? 1 : 0;
      rewritten += it.plan.empty() ? 0 : 1;
      pipelined += overlaps_trips(it.plan) ? 1 : 0;
      growth += it.growth;
      before += it.before;
      after += it.after;
      weighted_before += source.regions[r].runs * it.before;
      weighted_after += source.regions[r].runs * it.after;
    }
  }

  Index optimal = 0;
  Index rewritten = 0;
  Index pipelined = 0;
  Index growth = 0;
  double before = 0;
  double after = 0;
  double weighted_before = 0;
  double weighted_after = 0;
};

/// The option that would lift the obstacle, or nothing.
std::string_view remedy_for(const Listing& listing, const CodeRegion& region,
                            const RegionResult& it) {
  const validator::FunctionPromises& promised = listing.promises_of(*region.owner->range);
  if (it.obstacle == Obstacle::kMemoryOrder) {
    return !promised.no_volatile ? "--no-volatile" : promised.exclusive == 0 ? "--no-alias" : "";
  }
  if (it.obstacle == Obstacle::kRegisters && !promised.standard_abi) return "--standard-abi";
  return it.obstacle == Obstacle::kOverlap ? "--max-growth" : "";
}

std::string describe_obstacle(const RegionResult& it) {
  if (!it.withdrawn.empty()) return fmt::format("kept: {}", it.withdrawn);
  if (!it.obstacle) return "";
  if (it.obstacle == Obstacle::kUnit) return it.busiest_unit;
  std::string name(kObstacleNames.at(static_cast<std::size_t>(*it.obstacle)));
  std::ranges::replace(name, '_', ' ');
  return name;
}

std::vector<Index> line_numbers(const Listing& listing, std::vector<Index> statements) {
  for (Index& each : statements) each = listing.statements[each].line;
  return statements;
}

std::vector<Cell> region_row(const Listing& listing, const CodeRegion& region,
                             const RegionPlace& place, const RegionResult& it) {
  const std::string& function = region.owner->function.name;
  const auto line_of = [&](Index k) { return listing.statements[k].line; };
  const std::string_view remedy = remedy_for(listing, region, it);
  return {
      place.label == function ? function : fmt::format("{} {}", function, place.label),
      fmt::format("{}-{}", line_of(region.statements.front()), line_of(region.statements.back())),
      place.source,
      overlaps_trips(it.plan) ? "pipelined"
      : region.is_loop()      ? "loop"
                              : "",
      Cell::number(region.runs, 0),
      Cell::number(it.before, 1),
      Cell::number(it.after, 1),
      Cell::number(it.lower_bound, 1),
      it.is_optimal() ? "optimal" : "",
      describe_obstacle(it) + (remedy.empty() ? "" : fmt::format("; try {}", remedy))};
}

std::string barrier_to_json(const Statement* it) {
  return JsonLine()
      .add("line", it->line)
      .add("kind", kBarrierNames[static_cast<std::size_t>(it->barrier)])
      .add("reason", std::string_view(it->reason))
      .add("text", std::string_view(it->body))
      .finish();
}

std::string region_line(const Listing& listing, const CodeRegion& region, const RegionPlace& place,
                        const RegionResult& it) {
  const std::string weights =
      json_array(std::span(region.block.instructions).subspan(region.statements.size()),
                 [](const Instruction& marker) { return fmt::to_string(marker.exit.value_or(0)); });
  JsonLine line;
  line.add("name", std::string_view(region.block.name))
      .add("function", std::string_view(region.owner->function.name))
      .add("label", std::string_view(place.label))
      .add("instructions", region.statements.size())
      .add("status", name_of(it.is_optimal() ? Status::kOptimal : Status::kFeasible))
      .add("before", it.before)
      .add("after", it.after)
      .add("lower_bound", it.lower_bound)
      .add("rewritten", !it.plan.empty())
      .add("loop", region.is_loop())
      .add("pipelined", overlaps_trips(it.plan))
      .add("growth", it.growth)
      .add("runs", region.runs)
      .add("seconds", it.seconds)
      .add("lines", line_numbers(listing, statements_in_order(region, it.plan)))
      .add("side_exits", line_numbers(listing, region.side_exits))
      .add_json("weights", region.side_exits.empty() ? "[1]" : weights);
  const auto add_if_any = [&](std::string_view key, std::string_view text) {
    if (!text.empty()) line.add(key, text);
  };
  add_if_any("source", place.source);
  add_if_any("held_by",
             it.obstacle ? kObstacleNames.at(static_cast<std::size_t>(*it.obstacle)) : "");
  add_if_any("unit", it.obstacle == Obstacle::kUnit ? std::string_view(it.busiest_unit) : "");
  add_if_any("try", remedy_for(listing, region, it));
  add_if_any("kept", it.withdrawn);
  return line.finish();
}

}  // namespace

std::string report_for_terminal(const SourceFile& source, std::span<const RegionResult> results,
                                std::size_t rows) {
  const std::vector<RegionPlace> places = places_of(source.listing, source.regions);
  std::vector<std::size_t> ranked(results.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  std::ranges::stable_sort(ranked, std::greater{}, [&](std::size_t r) {
    const double runs = source.regions[r].runs;
    return std::pair(runs * (results[r].before - results[r].after), runs * results[r].after);
  });
  ranked.resize(std::min(rows, ranked.size()));
  Table table{.columns = {"region", "lines", "source", "kind", "runs", "before", "after", "bound",
                          "proof", "held by"}};
  for (const std::size_t r : ranked)
    table.rows.push_back(region_row(source.listing, source.regions[r], places[r], results[r]));
  const CycleTotals all(source, results);
  return fmt::format(
      "{}{}\n{} regions: {} rewritten, {} proved optimal, {} pipelined, which adds {} "
      "instructions.\n"
      "Weighted by {}, {:.1f}% of their cycles are saved.\nBarriers left in place: {}"
      "Cycles are those of LLVM's model of {}. They are not measured on hardware.\n",
      to_terminal(table),
      ranked.size() < results.size()
          ? fmt::format("These {} gain most; --top shows more.\n", ranked.size())
          : "",
      results.size(), all.rewritten, all.optimal, all.pipelined, all.growth,
      source.has_counts ? "the branch counts" : fmt::format("{} trips a loop", kUsualTrips),
      all.weighted_before > 0 ? 100 * (1 - all.weighted_after / all.weighted_before) : 0,
      describe_barriers(source), source.listing.decoder->machine.name);
}

std::string report_as_json(const SourceFile& source, std::span<const RegionResult> results) {
  const std::vector<RegionPlace> places = places_of(source.listing, source.regions);
  std::string text;
  for (std::size_t r = 0; r < results.size(); ++r) {
    text += region_line(source.listing, source.regions[r], places[r], results[r]) + '\n';
  }
  JsonLine barriers;
  for (std::size_t kind = 1; kind < kBarrierNames.size(); ++kind) {
    barriers.add(
        kBarrierNames[kind],
        std::ranges::count(source.barriers, static_cast<Barrier>(kind), &Statement::barrier));
  }
  const CycleTotals all(source, results);
  return text +
         JsonLine()
             .add("cpu", std::string_view(source.listing.decoder->machine.name))
             .add("regions", results.size())
             .add("optimal_regions", all.optimal)
             .add("rewritten_regions", all.rewritten)
             .add("before", all.before)
             .add("after", all.after)
             .add("weighted_before", all.weighted_before)
             .add("weighted_after", all.weighted_after)
             .add("growth", all.growth)
             .add_json("barriers", barriers.finish())
             .add_json("barrier_lines", json_array(source.barriers, barrier_to_json))
             .finish() +
         '\n';
}

}  // namespace supersched::assembly
