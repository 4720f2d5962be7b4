#include "tests/support/random_trees.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include <fmt/format.h>

#include "models/checker.hpp"
#include "models/graph.hpp"
#include "models/validation.hpp"

namespace supersched::testing {
namespace {

bool is_at_or_above(const Block& block, Index upper, std::optional<Index> lower) {
  while (lower && *lower != upper) lower = block.nodes[*lower].parent;
  return lower.has_value();
}

/// Ends are chosen along a topological order, and every other instruction goes to a node that ends
/// later in it, so the implied edges close no cycle.
void grow_tree(Block& block, std::span<const Index> flow, std::mt19937& engine) {
  const auto below = [&](Index count) { return static_cast<Index>(engine() % count); };
  std::vector<Index> ends;
  for (const Index i : flow) {
    block.instructions[i].exit.reset();
    if (i == flow.back() || below(5) < (flow.size() < 12 ? 2 : 1)) ends.push_back(i);
  }
  std::vector<Index> name(ends.size());
  std::iota(name.begin(), name.end(), 0);
  if (below(3) == 0) std::ranges::shuffle(name, engine);
  block.nodes.resize(ends.size());
  Index next = 0;
  for (const Index i : flow) {
    Instruction& instruction = block.instructions[i];
    if (i != ends[next]) {
      instruction.node = name[next + (below(2) == 0 ? 0 : below(count_of(ends) - next))];
      continue;
    }
    instruction.node = name[next];
    instruction.exit = below(4) == 0 && i != flow.back() ? 0 : 1 + below(20);
    instruction.marker = below(4) == 0;
    block.nodes[name[next]].end = i;
    if (next > 0)
      block.nodes[name[next]].parent = name[below(below(2) == 0 ? next : (next + 1) / 2)];
    ++next;
  }
}

class TreeEnumerator {
 public:
  TreeEnumerator(const Block& block, const Machine& machine)
      : block_(block),
        machine_(machine),
        graph_(size(), edges_with_implied(block, exits_of(block))),
        cycles_(size(), kUnscheduled) {}

  /// Decides, for the instructions from `place` on in a topological order, which issue `now`.
  void extend(Cycle now, Index place, Index left) {
    if (left == 0) {
      const Verdict verdict = check(block_, machine_, cycles_);
      if (verdict.valid()) best_ = std::min(best_.value_or(verdict.cost), verdict.cost);
    } else if (place == size()) {
      if (worth_another_cycle(now) && is_legal_so_far(now)) extend(now + 1, 0, left);
    } else {
      const Index i = graph_.order()[place];
      if (can_issue(i, now)) {
        cycles_[i] = now;
        extend(now, place + 1, left - 1);
        cycles_[i] = kUnscheduled;
      }
      if (cycles_[i] != kUnscheduled || pin(i) != now) extend(now, place + 1, left);
    }
  }

  [[nodiscard]] std::optional<double> best() const { return best_; }

 private:
  [[nodiscard]] Index size() const { return count_of(block_.instructions); }
  [[nodiscard]] Cycle pin(Index i) const {
    return block_.partial.cycles.empty() ? kUnscheduled : block_.partial.cycles[i];
  }

  [[nodiscard]] bool can_issue(Index i, Cycle now) const {
    if (cycles_[i] != kUnscheduled) return false;
    if (pin(i) != kUnscheduled ? pin(i) != now : now < block_.partial.from) return false;
    return std::ranges::all_of(graph_.predecessors(i), [&](const Arc& arc) {
      return cycles_[arc.node] != kUnscheduled && cycles_[arc.node] + arc.latency <= now;
    });
  }

  /// Not if the cost is beaten already, nor if this cycle could be cut out of the schedule.
  [[nodiscard]] bool worth_another_cycle(Cycle now) const {
    bool needed = now < block_.partial.from;
    double cost = 0;
    double weight = 0;
    for (Index i = 0; i < size(); ++i) {
      const Instruction& instruction = block_.instructions[i];
      cost += instruction.exit.value_or(0) * (cycles_[i] == kUnscheduled ? now + 1 : cycles_[i]);
      weight += instruction.exit.value_or(0);
      needed = needed || pin(i) > now;
      if (cycles_[i] == kUnscheduled) continue;
      needed = needed || cycles_[i] + instruction.occupancy > now;
      for (const Arc& arc : graph_.successors(i)) {
        needed = needed || (cycles_[arc.node] == kUnscheduled && cycles_[i] + arc.latency > now);
      }
    }
    return needed && (!best_ || cost / weight < *best_ - 1e-9);
  }

  /// Asks the checker, with the rest issued far apart and long after `now`.
  [[nodiscard]] bool is_legal_so_far(Cycle now) const {
    constexpr Cycle kFarApart = 100;
    Schedule completed = cycles_;
    for (const Index i : graph_.order()) {
      if (completed[i] == kUnscheduled) completed[i] = now += kFarApart;
    }
    return check(unpinned_, machine_, completed).valid();
  }

  const Block& block_;
  const Block unpinned_{
      .instructions = block_.instructions, .edges = block_.edges, .nodes = block_.nodes};
  const Machine& machine_;
  Graph graph_;
  Schedule cycles_;
  std::optional<double> best_;
};

}  // namespace

Case random_tree(unsigned seed, const CaseShape& shape) {
  Case c = random_case(seed, shape);
  Block& block = c.block;
  std::mt19937 engine(~seed);
  const Graph graph(count_of(block.instructions), block.edges);
  grow_tree(block, graph.order(), engine);
  if (engine() % 2 == 0) {
    std::erase_if(block.edges, [&](const Edge& edge) {
      return !is_at_or_above(block, block.instructions[edge.from].node,
                             block.instructions[edge.to].node);
    });
  }
  validate(block);
  return c;
}

std::string describe_tree(const Case& c) {
  std::string text = describe(c);
  for (Index k = 0; k < count_of(c.block.nodes); ++k) {
    const auto& [parent, end] = c.block.nodes[k];
    text += fmt::format("\n  node {} under {}, {} {}:", k, parent.value_or(-1),
                        c.block.instructions[end].marker ? "marker" : "end", end);
    for (Index i = 0; i < count_of(c.block.instructions); ++i) {
      if (c.block.instructions[i].node == k) text += fmt::format(" {}", i);
    }
  }
  return text;
}

std::optional<double> brute_force_tree_optimum(const Block& block, const Machine& machine) {
  TreeEnumerator enumerator(block, machine);
  enumerator.extend(1, 0, count_of(block.instructions));
  return enumerator.best();
}

}  // namespace supersched::testing
