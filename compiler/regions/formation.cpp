#include "compiler/regions/formation.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "compiler/regions/dominator_paths.hpp"

namespace supersched {
namespace {

/// A block on the one cycle that leads to `block`, whose ancestors all have a single predecessor.
Index block_on_cycle(const Predecessors& predecessors, Index block, std::vector<char>& passed) {
  while (std::exchange(passed[block], 1) == 0) block = predecessors[block].front();
  return block;
}

}  // namespace

std::vector<Successor> wanted_successors(const BasicBlock& block, Growth growth) {
  if (growth == Growth::kNone) return {};
  std::vector<Successor> wanted = block.targets();
  std::ranges::stable_sort(wanted, std::greater{}, &Successor::probability);
  if (growth == Growth::kLikeliest && !wanted.empty()) wanted.resize(1);
  return wanted;
}

RegionShape grow_region(const Function& function, const Predecessors& predecessors, Index root,
                        Growth growth) {
  RegionShape members;
  Index operations = 0;
  for (std::vector<Member> pending{{root, -1}}; !pending.empty();) {
    const Member member = pending.back();
    pending.pop_back();
    const BasicBlock& block = function.blocks[member.block];
    if (!members.empty() && (count_of(members) == kMostMembers ||
                             operations + count_of(block.operations) > kMostOperations)) {
      continue;
    }
    operations += count_of(block.operations);
    const std::vector<Successor> wanted = wanted_successors(block, growth);
    for (const Successor& next : std::views::reverse(wanted)) {
      if (next.block == 0 || next.block == root || predecessors[next.block].size() > 1) continue;
      pending.push_back({next.block, count_of(members)});
    }
    members.push_back(member);
  }
  return members;
}

std::vector<RegionShape> form_regions(const Function& function, Growth growth) {
  if (growth == Growth::kDominated) return form_dominator_paths(function);
  Predecessors predecessors = find_predecessors(function);
  std::vector<RegionShape> regions;
  std::vector<char> taken(function.blocks.size());
  const auto form_from = [&](Index first) {
    for (std::vector<Index> roots{first}; !roots.empty();) {
      const Index root = roots.back();
      roots.pop_back();
      if (taken[root] != 0) continue;
      for (const Member& member :
           regions.emplace_back(grow_region(function, predecessors, root, growth))) {
        taken[member.block] = 1;
        for (const Successor& next : function.blocks[member.block].successors) {
          roots.push_back(next.block);
        }
      }
    }
  };
  for (Index b = 0; b < count_of(function.blocks); ++b) {
    if (b == 0 || predecessors[b].size() != 1) form_from(b);
  }
  // What is left hangs from unreachable cycles.
  std::vector<char> passed(function.blocks.size());
  for (Index b = 0; b < count_of(function.blocks); ++b) {
    if (taken[b] != 0) continue;
    const Index root = block_on_cycle(predecessors, b, passed);
    predecessors[root].push_back(root);  // Now a merge point, so no other region takes it in.
    form_from(root);
  }
  std::ranges::sort(regions, {}, [](const RegionShape& region) { return region.front().block; });
  return regions;
}

}  // namespace supersched
