#include "workflows/assembly/source_file.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/assembly/branch_counts.hpp"
#include "formats/record.hpp"
#include "models/input_error.hpp"
#include "workflows/exit_policy.hpp"

namespace supersched::assembly {
namespace {

void weigh_region(Region& region, const BranchCounts& counts, double exit_policy) {
  std::vector<double> chances;
  for (const Index line : region.side_exits) {
    const auto found = counts.find(line);
    const auto [taken, not_taken] = found == counts.end() ? BranchCount{} : found->second;
    chances.push_back(taken + not_taken > 0 ? taken / (taken + not_taken) : exit_policy / 100);
  }
  set_side_exit_chances(region.block, chances);
  // The first branch runs each time that the region is entered.
  const auto first = counts.find(chances.empty() ? region.lines.back() : region.side_exits.front());
  if (first != counts.end()) region.block.frequency = first->second.taken + first->second.not_taken;
}

}  // namespace

SourceFile::SourceFile(const std::string& path, const Decoder& decoder,
                       const SourceOptions& options) {
  try {
    listing = std::make_unique<Listing>(read_assembly(path), decoder);
    regions =
        form_regions(*listing, std::string(Record{.file = path}.default_group()), options.regions);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path, error.what()));
  }
  BranchCounts counts;
  if (!options.branch_counts.empty()) counts = read_branch_counts(options.branch_counts, *listing);
  for (Region& region : regions) weigh_region(region, counts, options.exit_policy);
  for (const Function& function : listing->functions) {
    if (!options.regions.includes(function)) continue;
    for (Index k = function.first_line; k < function.end_line; ++k) {
      ++barriers[static_cast<std::size_t>(listing->lines[k].barrier)];
    }
  }
}

std::string describe_barriers(const BarrierCounts& counts) {
  std::vector<std::string> parts;
  for (std::size_t kind = 1; kind < counts.size(); ++kind) {
    if (counts[kind] == 0) continue;
    std::ranges::replace(
        parts.emplace_back(fmt::format("{} {}", counts[kind], kBarrierNames[kind])), '_', ' ');
  }
  return parts.empty() ? "none" : fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace supersched::assembly
