#include "compiler/regions/tail_duplication.hpp"

#include <algorithm>
#include <queue>

#include "compiler/loops.hpp"

namespace supersched {
namespace {

/// An edge that runs less often than this share of the hottest block is not worth code.
constexpr double kLeastShareOfHottest = 0.01;

/// The entry counts as one.
std::vector<char> find_loop_headers(const Function& function) {
  std::vector<char> is_header(function.blocks.size());
  is_header[0] = 1;
  const Loops loops(function);
  for (const auto& [latch, header] : loops.back_edges) is_header[header] = 1;
  return is_header;
}

class TailDuplicator {
 public:
  TailDuplicator(Function& function, Growth growth, double max_growth)
      : blocks_(function.blocks),
        function_(function),
        growth_(growth),
        predecessors_(find_predecessors(function)),
        is_header_(find_loop_headers(function)),
        room_((max_growth - 1) * static_cast<double>(function.operation_count())),
        least_flow_(kLeastShareOfHottest *
                    std::ranges::max_element(blocks_, {}, &BasicBlock::count)->count) {}

  void run() {
    for (Index b = 0; b < count_of(blocks_); ++b) offer_edges_of(b);
    while (!hottest_.empty()) {
      const HotEdge edge = hottest_.top();
      hottest_.pop();
      if (const double now = flow(edge.from, edge.to); now < edge.flow) {
        offer({now, edge.from, edge.to});  // A copy has taken some of it.
      } else if (is_candidate(edge)) {
        copy_tail(edge);
      }
    }
  }

 private:
  struct HotEdge {
    double flow;
    Index from;
    Index to;

    auto operator<=>(const HotEdge&) const = default;
  };

  [[nodiscard]] double flow(Index from, Index to) const {
    double probability = 0;
    for (const Successor& next : blocks_[from].successors) {
      if (next.block == to) probability += next.probability;
    }
    return blocks_[from].count * probability;
  }

  void offer(const HotEdge& edge) {
    if (edge.flow > 0 && edge.flow >= least_flow_) hottest_.push(edge);
  }

  void offer_edges_of(Index block) {
    for (const Successor& next : wanted_successors(blocks_[block], growth_)) {
      offer({blocks_[block].count * next.probability, block, next.block});
    }
  }

  [[nodiscard]] bool is_candidate(const HotEdge& edge) const {
    const std::vector<Index>& rivals = predecessors_[edge.to];
    if (rivals.size() < 2 || is_header_[edge.to] != 0) return false;
    return growth_ == Growth::kAll || std::ranges::none_of(rivals, [&](Index rival) {
             return rival != edge.from && flow(rival, edge.to) > edge.flow;
           });
  }

  /// The region at `root`, without the parts that never run.
  [[nodiscard]] RegionShape tail_at(Index root) const {
    RegionShape tail;
    std::vector<Index> place;  // Of each member in `tail`, or -1.
    for (const auto& [block, parent, gap] : grow_region(function_, predecessors_, root, growth_)) {
      const bool kept = parent < 0 || (place[parent] >= 0 && blocks_[block].count > 0);
      place.push_back(kept ? count_of(tail) : -1);
      if (kept) tail.push_back({block, parent < 0 ? -1 : place[parent]});
    }
    return tail;
  }

  void copy_tail(const HotEdge& edge) {
    const RegionShape tail = tail_at(edge.to);
    Index size = 0;  // An empty block counts as 1, so that the room runs out.
    for (const Member& member : tail)
      size += std::max(1, count_of(blocks_[member.block].operations));
    if (size > room_) return;
    room_ -= size;
    const Index first = count_of(blocks_);
    for (const auto& [block, parent, gap] : tail) {
      copy_block(parent < 0 ? edge.from : first + parent, block);
    }
    for (Index copy = first; copy < count_of(blocks_); ++copy) offer_edges_of(copy);
    for (const Member& member : tail) offer_edges_of(member.block);
  }

  /// Leads `from` to a new copy of `original`.
  void copy_block(Index from, Index original) {
    const Index copy = count_of(blocks_);
    BasicBlock twin = blocks_[original];
    twin.count = std::min(flow(from, original), twin.count);
    blocks_[original].count -= twin.count;
    for (const Successor& next : twin.targets()) predecessors_[next.block].push_back(copy);
    for (Successor& next : blocks_[from].successors) {
      if (next.block == original) next.block = copy;
    }
    std::erase(predecessors_[original], from);
    blocks_.push_back(std::move(twin));
    predecessors_.push_back({from});
    is_header_.push_back(is_header_[original]);
  }

  std::vector<BasicBlock>& blocks_;
  const Function& function_;
  Growth growth_;
  Predecessors predecessors_;
  std::vector<char> is_header_;
  double room_;  // In operations.
  double least_flow_;
  std::priority_queue<HotEdge> hottest_;
};

}  // namespace

void duplicate_tails(Function& function, Growth growth, double max_growth) {
  if (growth != Growth::kNone && max_growth > 1) TailDuplicator(function, growth, max_growth).run();
}

}  // namespace supersched
