#include "compiler/regions/dominator_paths.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dominator_tree.hpp>

#include "compiler/loops.hpp"

namespace supersched {
namespace {

constexpr Index kNoBlock = -1;
/// It keeps the work on deeply nested code linear. Little could cross so many blocks anyway.
constexpr Index kMostGapBlocks = 1000;

/// The entry and unreachable blocks have kNoBlock.
std::vector<Index> immediate_dominators(const Function& function) {
  using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS>;
  const std::size_t size = function.blocks.size();
  Graph graph(size);
  for (std::size_t b = 0; b < size; ++b) {
    for (const Successor& next : function.blocks[b].targets())
      boost::add_edge(b, next.block, graph);
  }
  // Boost's shorter call gives unreachable blocks the entry's rank, and then wrong dominators.
  std::vector<std::size_t> ranks(size, std::numeric_limits<std::size_t>::max());
  std::vector<std::size_t> parents(size, Graph::null_vertex());
  std::vector<std::size_t> by_rank = parents;
  std::vector<std::size_t> dominators = parents;
  const auto index = boost::get(boost::vertex_index, graph);
  const auto as_map = [&](auto& it) {
    return boost::make_iterator_property_map(it.begin(), index);
  };
  boost::lengauer_tarjan_dominator_tree(graph, 0, index, as_map(ranks), as_map(parents), by_rank,
                                        as_map(dominators));
  std::vector<Index> found;
  found.reserve(size);
  for (const std::size_t b : dominators)
    found.push_back(b < size ? static_cast<Index>(b) : kNoBlock);
  return found;
}

class PathFinder {
 public:
  explicit PathFinder(const Function& function)
      : blocks_(function.blocks),
        predecessors_(find_predecessors(function)),
        dominators_(immediate_dominators(function)),
        is_header_(blocks_.size()),
        next_(blocks_.size(), kNoBlock),
        gaps_(blocks_.size()),
        seen_for_(next_) {
    for (const auto& [latch, header] : Loops(function).back_edges) is_header_[header] = 1;
  }

  std::vector<RegionShape> paths() && {
    link_blocks();
    std::vector<RegionShape> paths;
    for (Index root = 0; root < count_of(blocks_); ++root) {
      if (dominators_[root] == kNoBlock || next_[dominators_[root]] != root) cut_path(root, paths);
    }
    std::ranges::sort(paths, {}, [](const RegionShape& path) { return path.front().block; });
    return paths;
  }

 private:
  /// Of two blocks that run equally often, a merge point is the more likely to run always.
  void link_blocks() {
    std::vector<Index> order;
    for (Index b = 0; b < count_of(blocks_); ++b) {
      if (dominators_[b] != kNoBlock) order.push_back(b);
    }
    std::ranges::stable_sort(order, std::greater{}, [&](Index b) {
      return std::pair(blocks_[b].count, predecessors_[b].size());
    });
    for (const Index b : order) {
      if (next_[dominators_[b]] != kNoBlock) continue;
      if (std::optional<Gap> gap = gap_above(b)) {
        next_[dominators_[b]] = b;
        gaps_[b] = std::move(*gap);
      }
    }
  }

  /// What leads to the block without passing its dominator. None if the block itself does.
  std::optional<Gap> gap_above(Index block) {
    Gap gap;
    for (std::vector<Index> pending{block}; !pending.empty();) {
      const Index later = pending.back();
      pending.pop_back();
      for (const Index b : predecessors_[later]) {
        if (b == block || count_of(gap.blocks) > kMostGapBlocks) return std::nullopt;
        if (b == dominators_[block] || dominators_[b] == kNoBlock) continue;
        if (std::exchange(seen_for_[b], block) == block) continue;
        gap.blocks.push_back(b);
        gap.has_loop = gap.has_loop || is_header_[b] != 0;
        pending.push_back(b);
      }
    }
    std::ranges::sort(gap.blocks);
    return gap;
  }

  /// A path that has left a gap never comes back, since a gap holds its blocks' dominators.
  void add_feeders(Gap& gap) const {
    for (const Index b : gap.blocks) {
      if (std::ranges::binary_search(gap.blocks, next_[b])) continue;
      for (Index later = next_[b]; later != kNoBlock; later = next_[later]) {
        gap.feeders.push_back(later);
      }
    }
  }

  /// A path that would outgrow the limits of a block goes on as a new one.
  void cut_path(Index root, std::vector<RegionShape>& paths) {
    Index operations = 0;
    for (Index b = root; b != kNoBlock; b = next_[b]) {
      const Index size = count_of(blocks_[b].operations);
      operations += size;
      if (b == root || count_of(paths.back()) == kMostMembers || operations > kMostOperations) {
        paths.push_back({{b, -1}});
        operations = size;
        continue;
      }
      add_feeders(gaps_[b]);
      paths.back().push_back({b, count_of(paths.back()) - 1, std::move(gaps_[b])});
    }
  }

  const std::vector<BasicBlock>& blocks_;
  Predecessors predecessors_;
  std::vector<Index> dominators_;
  std::vector<char> is_header_;
  std::vector<Index> next_;  // On its path.
  std::vector<Gap> gaps_;    // Above each block.
  std::vector<Index> seen_for_;
};

}  // namespace

std::vector<RegionShape> form_dominator_paths(const Function& function) {
  return PathFinder(function).paths();
}

}  // namespace supersched
