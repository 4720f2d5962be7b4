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

std::vector<Index> sorted_by_cycle(std::span<const Cycle> cycles) {
  std::vector<Index> order(cycles.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](Index i) { return cycles[i]; });
  return order;
}

class Checker {
 public:
  Checker(const Block& block, const Machine& machine, std::span<const Cycle> cycles,
          std::span<const Index> options)
      : block_(block),
        machine_(machine),
        cycles_(cycles),
        options_(options),
        exits_(exits_of(block)) {}

  [[nodiscard]] Fault first_fault(std::span<const Index> order) const {
    if (Fault fault = cycles_fault()) return fault;
    if (Fault fault = latency_fault()) return fault;
    if (Fault fault = use_fault()) return fault;
    if (Fault fault = options_fault()) return fault;
    if (Fault fault = is_tree() ? node_fault() : exit_fault()) return fault;
    if (order.empty() && !machine_.in_order) return path_fault(sorted_by_cycle(cycles_));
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
  [[nodiscard]] const InstructionClass& class_of(Index i) const {
    return machine_.class_named(block_.instructions[i].class_name);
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
    for (const auto& [from, to, latency, most] : block_.edges) {
      if (cycles_[to] - cycles_[from] < latency) {
        return fmt::format("latency: edge {} -> {} needs {} cycles, but they issue in {} and {}",
                           from, to, latency, cycles_[from], cycles_[to]);
      }
      if (most != kNever && cycles_[to] - cycles_[from] > most) {
        return fmt::format(
            "greatest delay: edge {} -> {} allows {} cycles, but they issue in {} and {}", from, to,
            most, cycles_[from], cycles_[to]);
      }
    }
    return {};
  }

  [[nodiscard]] Fault use_fault() const {
    for (const Value& value : block_.values) {
      for (const Index use : value.uses) {
        if (!value.def || cycles_[use] >= cycles_[*value.def]) continue;
        return fmt::format("value: instruction {} issues before {}, whose value it uses", use,
                           *value.def);
      }
    }
    return {};
  }

  [[nodiscard]] Fault options_fault() const {
    if (options_.empty()) return {};
    if (count_of(options_) != size()) {
      return fmt::format("there are {} options for {} instructions", options_.size(), size());
    }
    for (Index i = 0; i < size(); ++i) {
      const Index count = block_.instructions[i].marker ? 0 : count_of(class_of(i).options);
      if (options_[i] < 0 || options_[i] >= std::max(count, 1))
        return fmt::format("options: instruction {} has no option {}", i, options_[i]);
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
    for (const Value& value : block_.values) {
      for (const Index use : value.uses) {
        if (value.def && place[*value.def] > place[use]) return against(*value.def, use);
      }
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

  /// A unit's load rises only when something issues, so only those cycles are looked at.
  [[nodiscard]] Fault resource_fault(std::span<const Index> by_cycle) const {
    struct Holder {
      std::int64_t end;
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
          const bool done = holder.end <= now;
          held[holder.unit] -= done ? 1 : 0;
          return done;
        });
      }
      const std::size_t other_holders = holders.size();
      if (const InstructionClass& known = class_of(i); known.options.empty()) {
        holders.push_back({end_of(i), known.unit});
      } else if (options_.empty() && known.options.size() > 1) {
        return fmt::format("options: instruction {} {}", i, kNoOptionGiven);
      } else {
        for (const UnitUse& use : known.options[options_.empty() ? 0 : options_[i]])
          holders.push_back({std::int64_t{now} + use.cycles, use.unit});
      }
      if (instruction.serializing && !machine_.ignore_serializing) serializing = i;
      if (++issued > machine_.issue_width) {
        return fmt::format("issue width: more than {} issue in cycle {}", machine_.issue_width,
                           now);
      }
      for (std::size_t h = other_holders; h < holders.size(); ++h) {
        const Unit& unit = machine_.units[holders[h].unit];
        if (++held[holders[h].unit] <= unit.count) continue;
        return fmt::format("unit: more than {} hold unit {:?} in cycle {}", unit.count, unit.name,
                           now);
      }
      if (serializing >= 0 && other_holders > 0) {
        return fmt::format("serializing: instruction {} is not alone in cycle {}", serializing,
                           now);
      }
    }
    return {};
  }

  const Block& block_;
  const Machine& machine_;
  std::span<const Cycle> cycles_;
  std::span<const Index> options_;
  std::vector<Exit> exits_;
};

/// Adds each file's peak to the verdict, or else the fault. Pressure rises only in cycle 0 and when
/// something issues, so only those cycles are numbered and counted.
void check_registers(const Block& block, const Machine& machine, std::span<const Cycle> cycles,
                     std::span<const Index> by_cycle, Verdict& verdict) {
  Scratch<Cycle> counted{0};
  Scratch<Index> step_of(cycles.size());
  for (const Index i : by_cycle) {
    if (cycles[i] != counted.back()) counted.push_back(cycles[i]);
    step_of[i] = count_of(counted) - 1;
  }
  std::vector<RegisterCount>& peaks = verdict.pressure;
  const std::size_t steps = counted.size();
  Scratch<int> changes;  // Each file has a row, with a last cell for after the end.
  for (const Value& value : block.values) {
    const std::size_t file =
        std::ranges::find(peaks, value.file, &RegisterCount::file) - peaks.begin();
    if (file == peaks.size()) {
      peaks.push_back({value.file});
      changes.resize(peaks.size() * (steps + 1));
    }
    const Index first = value.def ? step_of[*value.def] : 0;
    Index end = value.live_out ? count_of(counted) : first + 1;
    for (const Index use : value.uses) end = std::max(end, step_of[use]);
    ++changes[file * (steps + 1) + first];
    --changes[file * (steps + 1) + end];
  }
  for (std::size_t file = 0; file < peaks.size(); ++file) {
    const auto limit = std::ranges::find(machine.registers, peaks[file].file, &RegisterCount::file);
    int live = 0;
    for (std::size_t step = 0; step < steps; ++step) {
      live += changes[file * (steps + 1) + step];
      peaks[file].count = std::max(peaks[file].count, live);
      if (limit == machine.registers.end() || live <= limit->count) continue;
      verdict = {
          fmt::format("registers: {} values of file {:?} are live in cycle {}, but it has {}", live,
                      limit->file, counted[step], limit->count)};
      return;
    }
  }
}

}  // namespace

Verdict check(const Block& block, const Machine& machine, std::span<const Cycle> cycles,
              std::span<const Index> order, std::span<const Index> options) {
  const Checker checker(block, machine, cycles, options);
  if (Fault fault = checker.first_fault(order)) return {std::move(*fault)};
  Verdict verdict{{}, checker.cost()};
  if (block.values.empty()) return verdict;
  const std::vector<Index> sorted = order.empty() ? sorted_by_cycle(cycles) : std::vector<Index>();
  check_registers(block, machine, cycles, order.empty() ? sorted : order, verdict);
  return verdict;
}

}  // namespace supersched
