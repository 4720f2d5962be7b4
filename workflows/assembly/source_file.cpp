#include "workflows/assembly/source_file.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include <fmt/format.h>

#include "compiler/assembly/barriers.hpp"
#include "compiler/assembly/branch_counts.hpp"
#include "compiler/assembly/corrections.hpp"
#include "compiler/assembly/pointer_origins.hpp"
#include "formats/record.hpp"
#include "models/input_error.hpp"
#include "workflows/exit_policy.hpp"
#include "workflows/output/table.hpp"

namespace supersched::assembly {
namespace {

constexpr std::ptrdiff_t kShortestSharedRun = 8;
/// Deeper nests mostly have short trips, or are no true nests.
constexpr int kDeepestWeighed = 3;

void weigh_region(CodeRegion& region, const Listing& listing, const BranchCounts& counts,
                  double exit_policy) {
  const auto count_at = [&](Index branch) { return counts.find(listing.statements[branch].line); };
  std::vector<double> chances;
  for (const Index branch : region.side_exits) {
    const auto found = count_at(branch);
    const auto [taken, not_taken] = found == counts.end() ? BranchCount{} : found->second;
    chances.push_back(taken + not_taken > 0 ? taken / (taken + not_taken) : exit_policy / 100);
  }
  set_side_exit_chances(region.block, chances);
  // The first branch runs each time that the region is entered.
  const auto first =
      count_at(chances.empty() ? region.statements.back() : region.side_exits.front());
  if (first != counts.end()) {
    const auto [taken, not_taken] = first->second;
    region.block.frequency = taken + not_taken;
    if (region.is_loop()) region.trips = (taken + not_taken) / std::max(not_taken, 1.0);
  }
  region.runs = counts.empty()
                    ? std::pow(kUsualTrips, std::min(region.loop_depth(), kDeepestWeighed))
                    : region.block.frequency;
}

/// Then stores keep their order with every access.
void forget_addresses(Listing& listing) {
  for (Statement& statement : listing.statements) {
    for (Operation& it : statement.operations) it.memory.size = 0;
  }
}

template <class Read>
auto naming_file(const std::string& path, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path, error.what()));
  }
}

std::string spoken_name(Barrier barrier) {
  std::string name(kBarrierNames[static_cast<std::size_t>(barrier)]);
  std::ranges::replace(name, '_', ' ');
  return name;
}

}  // namespace

SourceFile::SourceFile(const std::string& path, Decoder& decoder, const SourceOptions& options)
    : listing(naming_file(path, [&] { return Listing(path, decoder, options.preprocessor); })) {
  if (!options.machine.empty())
    unmatched = apply_corrections(read_corrections(options.machine, decoder.machine), listing);
  listing.promises.by_default = {
      .no_volatile = options.no_volatile,
      .standard_abi = options.standard_abi,
      .exclusive = options.no_alias ? validator::kAllArguments : std::uint8_t{0}};
  if (options.add_promises) options.add_promises(listing);
  apply_safety_rules(listing);
  options.reorder_only && !options.no_alias ? forget_addresses(listing) : trace_pointers(listing);
  const std::string group(Record{.file = path}.default_group());
  regions = naming_file(path, [&] { return form_regions(listing, group, options.regions); });
  BranchCounts counts;
  if (!options.branch_counts.empty()) counts = read_branch_counts(options.branch_counts, listing);
  has_counts = !counts.empty();
  for (CodeRegion& region : regions) weigh_region(region, listing, counts, options.exit_policy);
  for (const FunctionRange& function : listing.functions) {
    if (!options.regions.includes(function)) continue;
    for (Index k = function.first; k < function.end; ++k) {
      if (listing.statements[k].barrier != Barrier::kNone)
        barriers.push_back(&listing.statements[k]);
    }
  }
}

Index SourceFile::instruction_count() const {
  Index count = 0;
  for (const Statement& it : listing.statements) count += count_of(it.operations);
  return count;
}

std::string describe_barriers(const SourceFile& source) {
  const std::vector<const Statement*>& all = source.barriers;
  std::map<Barrier, Index> counts;
  std::string list;
  for (auto first = all.begin(), end = first; first != all.end(); first = end) {
    const Statement& it = **first;
    // Many in a row that stay for one reason, such as a whole function's, share a line.
    for (++end; end != all.end() && (*end)->reason == it.reason && (*end)->barrier == it.barrier &&
                std::none_of(end[-1] + 1, *end, std::mem_fn(&Statement::has_code));) {
      ++end;
    }
    if (end - first < kShortestSharedRun) end = first + 1;
    counts[it.barrier] += static_cast<Index>(end - first);
    std::string what = end - first > 1 ? fmt::format("{} instructions", end - first) : it.body;
    std::ranges::replace(what, '\t', ' ');
    const Index last_line = end[-1]->line;
    list += fmt::format("  {}: {}: {} ({})\n",
                        last_line == it.line ? fmt::format("line {}", it.line)
                                             : fmt::format("lines {}-{}", it.line, last_line),
                        printable(what), spoken_name(it.barrier), printable(it.reason));
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [barrier, count] : counts)
    parts.push_back(fmt::format("{} {}", count, spoken_name(barrier)));
  return parts.empty() ? "none.\n" : fmt::format("{}.\n{}", fmt::join(parts, ", "), list);
}

}  // namespace supersched::assembly
