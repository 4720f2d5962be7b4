#include "models/checker.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>

#include <boost/range/algorithm_ext/erase.hpp>
#include <fmt/format.h>

#include "models/limits.hpp"
#include "models/pipeline_checker.hpp"
#include "models/scratch.hpp"

namespace supersched {
namespace {

using Fault = std::optional<std::string>;

class Checker {
 public:
  Checker(const Block& block, const Machine& machine, std::span<const Cycle> cycles)
      : block_(block), machine_(machine), cycles_(cycles), exits_(exits_of(block)) {}

  [[nodiscard]] Fault first_fault(std::span<const Index> order) const {
    if (Fault fault = cycles_fault()) return fault;
    if (Fault fault = latency_fault()) return fault;
    if (Fault fault = is_tree() ? node_fault() : exit_fault()) return fault;
    if (order.empty() && !machine_.in_order) return path_fault(sorted_by_cycle());
    if (Fault fault = order_fault(order)) return fault;
    return machine_.in_order ? pipeline_fault(block_, machine_, cycles_, order) : path_fault(order);
  }

  [[nodiscard]] double cost() const {
    if (exits_.empty()) {
      std::int64_t end = 0;
      for (Index i = 0; i < size(); ++i) end = std::max(end, end_of(i));
      return static_cast<double>(end);
    }
    Cost weighted = 0;
    Weight total = 0;
    for (const Exit& exit : exits_) {
      weighted += Cost{exit.weight} * cycles_[exit.node];
      total += exit.weight;
    }
    return static_cast<double>(static_cast<long double>(weighted) /
                               static_cast<long double>(total));
  }

 private:
  [[nodiscard]] Index size() const { return count_of(block_.instructions); }
  [[nodiscard]] bool is_tree() const { return !block_.nodes.empty(); }
  [[nodiscard]] Index unit_of(Index i) const {
    return machine_.class_named(block_.instructions[i].class_name).unit;
  }
  /// The first cycle in which the instruction no longer holds its unit, or on a pipeline has
  /// written its results.
  [[nodiscard]] std::int64_t end_of(Index i) const {
    if (machine_.in_order) return std::int64_t{cycles_[i]} + block_.instructions[i].latency;
    return std::int64_t{cycles_[i]} +
           (machine_.ignore_occupancy ? 1 : block_.instructions[i].occupancy);
  }

  [[nodiscard]] Fault cycles_fault() const {
    if (count_of(cycles_) != size()) {
      return fmt::format("there are {} cycles for {} instructions", cycles_.size(), size());
    }
    const Partial& partial = block_.partial;
    for (Index i = 0; i < size(); ++i) {
      const Cycle pin = partial.cycles.empty() ? kUnscheduled : partial.cycles[i];
      if (pin != kUnscheduled && cycles_[i] != pin) {
        return fmt::format("pin: instruction {} is pinned to cycle {} but issues in cycle {}", i,
                           pin, cycles_[i]);
      }
      if (pin == kUnscheduled && cycles_[i] < partial.from &&
          !(machine_.in_order && block_.instructions[i].marker)) {
        return fmt::format("start: instruction {} issues in cycle {}, before cycle {}", i,
                           cycles_[i], partial.from);
      }
    }
    return {};
  }

  [[nodiscard]] Fault latency_fault() const {
    for (const auto& [from, to, latency] : block_.edges) {
      if (cycles_[to] - cycles_[from] < latency) {
        return fmt::format("latency: edge {} -> {} needs {} cycles, but they issue in {} and {}",
                           from, to, latency, cycles_[from], cycles_[to]);
      }
    }
    return {};
  }

  [[nodiscard]] Fault exit_fault() const {
    if (exits_.empty()) return {};
    for (std::size_t k = 1; k < exits_.size(); ++k) {
      if (cycles_[exits_[k].node] < cycles_[exits_[k - 1].node]) {
        return fmt::format("exit order: exit {} issues before exit {}", exits_[k].node,
                           exits_[k - 1].node);
      }
    }
    const Index last = exits_.back().node;
    for (Index i = 0; i < size(); ++i) {
      if (cycles_[i] > cycles_[last]) {
        return fmt::format("last exit: instruction {} issues after exit {}", i, last);
      }
    }
    return {};
  }

  [[nodiscard]] Index node_end(Index i) const {
    return block_.nodes[block_.instructions[i].node].end;
  }

  [[nodiscard]] Fault node_fault() const {
    for (Index i = 0; i < size(); ++i) {
      if (cycles_[i] > cycles_[node_end(i)]) {
        return fmt::format("node end: instruction {} issues after exit {}, which ends its node", i,
                           node_end(i));
      }
    }
    for (const auto& [parent, end] : block_.nodes) {
      if (parent && cycles_[end] < cycles_[block_.nodes[*parent].end]) {
        return fmt::format("exit order: exit {} issues before exit {}, which ends the node above",
                           end, block_.nodes[*parent].end);
      }
    }
    return {};
  }

  /// The highest node above or at the instruction's own whose end is not before it.
  [[nodiscard]] Index landing(Index i) const {
    Index highest = block_.instructions[i].node;
    if (node_end(i) == i) return highest;
    for (std::optional<Index> k = highest; k; k = block_.nodes[*k].parent) {
      if (cycles_[block_.nodes[*k].end] >= cycles_[i]) highest = *k;
    }
    return highest;
  }

  /// The machine's rules on each path from the root to a leaf.
  [[nodiscard]] Fault path_fault(std::span<const Index> by_cycle) const {
    if (!is_tree()) return resource_fault(by_cycle);
    std::vector<Index> lands_in(size());
    for (Index i = 0; i < size(); ++i) lands_in[i] = landing(i);
    std::vector<char> is_parent(block_.nodes.size());
    for (const TreeNode& node : block_.nodes) {
      if (node.parent) is_parent[*node.parent] = 1;
    }
    std::vector<Index> path_to(block_.nodes.size(), -1);  // The last leaf seen below each node.
    std::vector<Index> on_path;
    for (Index leaf = 0; leaf < count_of(block_.nodes); ++leaf) {
      if (is_parent[leaf] != 0) continue;
      for (std::optional<Index> k = leaf; k; k = block_.nodes[*k].parent) path_to[*k] = leaf;
      on_path.clear();
      std::ranges::copy_if(by_cycle, std::back_inserter(on_path),
                           [&](Index i) { return path_to[lands_in[i]] == leaf; });
      if (const Fault fault = resource_fault(on_path)) {
        return fmt::format("{} on the path to node {}", *fault, leaf);
      }
    }
    return {};
  }

  [[nodiscard]] Fault order_fault(std::span<const Index> order) const {
    constexpr auto kNotAPermutation = "order: it must list each instruction once";
    if (count_of(order) != size()) return kNotAPermutation;
    Scratch<Index> place(size(), -1);
    for (Index k = 0; k < size(); ++k) {
      const Index i = order[k];
      if (i < 0 || i >= size() || place[i] >= 0) return kNotAPermutation;
      place[i] = k;
      if (k > 0 && cycles_[i] < cycles_[order[k - 1]]) {
        return fmt::format("order: instruction {} is listed after one of a later cycle", i);
      }
    }
    const auto against = [](Index from, Index to) {
      return fmt::format("order: instruction {} must be listed before {}", from, to);
    };
    for (const Edge& edge : block_.edges) {
      if (place[edge.from] > place[edge.to]) return against(edge.from, edge.to);
    }
    for (Index i = 0; is_tree() && i < size(); ++i) {
      if (place[i] > place[node_end(i)]) return against(i, node_end(i));
    }
    for (const auto& [parent, end] : block_.nodes) {
      const Index above = parent ? block_.nodes[*parent].end : end;
      if (place[above] > place[end]) return against(above, end);
    }
    for (std::size_t k = 0; !is_tree() && k < exits_.size(); ++k) {
      const Index exit = exits_[k].node;
      if (k + 1 == exits_.size()) {
        if (exit != order.back()) return against(order.back(), exit);
      } else if (place[exit] > place[exits_[k + 1].node]) {
        return against(exit, exits_[k + 1].node);
      }
    }
    return {};
  }

  [[nodiscard]] std::vector<Index> sorted_by_cycle() const {
    std::vector<Index> order(size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](Index i) { return cycles_[i]; });
    return order;
  }

  /// A unit's load rises only when something issues, so only those cycles are looked at.
  [[nodiscard]] Fault resource_fault(std::span<const Index> by_cycle) const {
    struct Holder {
      Index instruction;
      Index unit;
    };
    Scratch<Holder> holders;
    std::array<int, limits::kUnitKinds> held{};
    Cycle now = 0;
    int issued = 0;
    Index serializing = -1;
    for (const Index i : by_cycle) {
      const Instruction& instruction = block_.instructions[i];
      if (instruction.marker) continue;
      if (cycles_[i] != now) {
        now = cycles_[i];
        issued = 0;
        serializing = -1;
        boost::remove_erase_if(holders, [&](const Holder& holder) {
          const bool done = end_of(holder.instruction) <= now;
          held[holder.unit] -= done ? 1 : 0;
          return done;
        });
      }
      const Index unit = unit_of(i);
      holders.push_back({i, unit});
      if (instruction.serializing && !machine_.ignore_serializing) serializing = i;
      if (++issued > machine_.issue_width) {
        return fmt::format("issue width: more than {} issue in cycle {}", machine_.issue_width,
                           now);
      }
      if (++held[unit] > machine_.units[unit].count) {
        return fmt::format("unit: more than {} hold unit {:?} in cycle {}",
                           machine_.units[unit].count, machine_.units[unit].name, now);
      }
      if (serializing >= 0 && holders.size() > 1) {
        return fmt::format("serializing: instruction {} is not alone in cycle {}", serializing,
                           now);
      }
    }
    return {};
  }

  const Block& block_;
  const Machine& machine_;
  std::span<const Cycle> cycles_;
  std::vector<Exit> exits_;
};

}  // namespace

Verdict check(const Block& block, const Machine& machine, std::span<const Cycle> cycles,
              std::span<const Index> order) {
  const Checker checker(block, machine, cycles);
  if (Fault fault = checker.first_fault(order)) return {std::move(*fault)};
  return {{}, checker.cost()};
}

}  // namespace supersched
