#include "compiler/assembly/regions.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "compiler/assembly/barriers.hpp"
#include "compiler/assembly/region_block.hpp"
#include "models/input_error.hpp"

namespace supersched::assembly {
namespace {

/// Longer straight code is cut, so that time grows in step with the file.
constexpr Index kLongestRegion = 1000;
/// Little crosses a branch after register allocation, so a long superblock gains nothing.
constexpr Index kLongestExtended = 64;
constexpr Index kMostSideExits = 7;
/// A function of this many instructions may use all the reach of AArch64's tbz, which a move past
/// one would overstep.
constexpr Index kTestBranchReach = 7000;

std::vector<std::vector<Index>> stretches_of(const Listing& listing, const Function& function,
                                             bool basic_blocks) {
  std::vector<std::vector<Index>> stretches(1);
  Index side_exits = 0;
  for (Index k = function.first_line; k < function.end_line; ++k) {
    const Line& line = listing.lines[k];
    bool ends = line.kind >= LineKind::kLabel;
    if (line.kind == LineKind::kInstruction) {
      stretches.back().push_back(k);
      const Index size = count_of(stretches.back());
      const Flow flow = listing.operations(k).back().flow;
      ends = flow == Flow::kNext ? size >= kLongestRegion
                                 : flow != Flow::kConditional || basic_blocks ||
                                       size >= kLongestExtended || ++side_exits > kMostSideExits;
    }
    if (ends && !stretches.back().empty()) {
      stretches.emplace_back();
      side_exits = 0;
    }
  }
  std::erase_if(stretches, [](const std::vector<Index>& lines) { return lines.size() < 2; });
  return stretches;
}

bool may_overstep_reach(const Listing& listing, const Function& function) {
  const auto lines = std::span(listing.lines).first(function.end_line).subspan(function.first_line);
  return std::ranges::count_if(lines, &Line::has_code) > kTestBranchReach &&
         std::ranges::any_of(lines, [](const Line& line) {
           return lower_mnemonic(line) == "tbz" || lower_mnemonic(line) == "tbnz";
         });
}

}  // namespace

std::vector<Region> form_regions(const Listing& listing, const std::string& group,
                                 const RegionOptions& options) {
  for (const std::string& name : options.functions) {
    if (std::ranges::count(listing.functions, name, &Function::name) == 0) {
      throw InputError(fmt::format("there is no function {:?}; C++ names are mangled", name));
    }
  }
  std::vector<Region> regions;
  for (const Function& function : listing.functions) {
    if (!options.includes(function)) continue;
    const auto stretches = stretches_of(
        listing, function, options.basic_blocks || may_overstep_reach(listing, function));
    if (stretches.empty()) continue;
    const RegionMaker maker(listing, function, options.no_volatile);
    for (const std::vector<Index>& lines : stretches) {
      Region& region = regions.emplace_back(maker.make(lines));
      region.block.name = fmt::format("{}:{}", function.name, lines.front() + 1);
      region.block.group = group;
    }
  }
  return regions;
}

}  // namespace supersched::assembly
