// Each part of the model is a table and then the constraint on it. A part is left out unless the
// block needs it. They state the rules of docs/formats.md as they are, with no bound or deduction
// of ours but the horizon.
#include "formats/minizinc.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include <fmt/format.h>

#include "formats/json_line.hpp"
#include "models/input_error.hpp"
#include "models/problem.hpp"

namespace supersched {
namespace {

using MiniZincRows = std::vector<std::vector<std::int64_t>>;

constexpr Index kAnyOption = -1;

/// JSON has escaped all that could end a line. This keeps a name from ending a string or, as `\(`
/// would, starting an expression.
std::string minizinc_string(std::string_view json) {
  std::string literal = "\"";
  for (const char c : json) {
    if (c == '"' || c == '\\') literal += '\\';
    literal += c;
  }
  return literal + '"';
}

class MiniZincWriter {
 public:
  MiniZincWriter(const Block& block, const Machine& machine)
      : block_(block), machine_(machine), exits_(exits_of(block)) {}

  std::string write(Cycle horizon) && {
    add("% Block {} on machine {}.\n", json_string(block_.name), json_string(machine_.name));
    add(R"(include "cumulative.mzn";

% If there is a schedule, a best one issues nothing after the horizon.
int: horizon = {};
set of int: INSTRUCTION = 0..{};
array[INSTRUCTION] of var 1..horizon: cycles;
)",
        horizon, size() - 1);
    add_pins();
    add_edges();
    const bool chooses = add_options();
    add_paths();
    add_resources(chooses);
    for (const RegisterCount& limit : machine_.registers) add_registers(limit);
    exits_.empty() ? add_length() : add_weighted_exits(horizon);
    add_search_and_output(chooses);
    return std::move(text_);
  }

 private:
  [[nodiscard]] Index size() const { return count_of(block_.instructions); }
  [[nodiscard]] Cycle occupancy(const Instruction& instruction) const {
    return machine_.ignore_occupancy ? 1 : instruction.occupancy;
  }

  template <class... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(text_), format, std::forward<Values>(values)...);
  }

  /// Its rows and columns are counted from 1.
  void add_table(std::string_view comment, std::string_view name, const MiniZincRows& rows) {
    add("\n% {}\narray[int, int] of int: {} = [|", comment, name);
    for (const auto& row : rows) add("\n  {} |", fmt::join(row, ", "));
    add("];\n");
  }

  /// It has an entry for each instruction.
  template <class Entry>
  void add_list(std::string_view name, Entry entry) {
    std::vector<Index> entries(size());
    std::ranges::transform(block_.instructions, entries.begin(), entry);
    add("array[INSTRUCTION] of int: {} = array1d(INSTRUCTION, [{}]);\n", name,
        fmt::join(entries, ", "));
  }

  void add_pins() {
    const auto& [from, cycles, order] = block_.partial;
    if (from == 1 && cycles.empty()) return;
    add(R"(
% Each instruction's pin, or 0 if it is free.
array[INSTRUCTION] of int: pin = array1d(INSTRUCTION, [{}]);
constraint forall(i in INSTRUCTION)(
  if pin[i] > 0 then cycles[i] = pin[i] else cycles[i] >= {} endif);
)",
        fmt::join(cycles.empty() ? Schedule(size(), kUnscheduled) : cycles, ", "), from);
  }

  void add_edges() {
    MiniZincRows edges;
    MiniZincRows delays;
    for (const auto& [from, to, latency, most] : edges_with_implied(block_, exits_)) {
      edges.push_back({from, to, latency});
      if (most != kNever) delays.push_back({from, to, most});
    }
    const auto add_rule = [&](std::string_view name, std::string_view relation) {
      add(R"(constraint forall(e in index_set_1of2({0}))(
  cycles[{0}[e, 2]] - cycles[{0}[e, 1]] {1} {0}[e, 3]);
)",
          name, relation);
    };
    if (edges.empty()) return;
    add_table("From, to, latency: the block's edges, then those that its values and exits imply.",
              "edge", edges);
    add_rule("edge", ">=");
    if (delays.empty()) return;
    add_table("From, to, greatest delay.", "delay", delays);
    add_rule("delay", "<=");
  }

  /// False if no instruction's class has options.
  bool add_options() {
    const auto count = [&](const Instruction& it) {
      return it.marker ? 0 : count_of(machine_.class_named(it.class_name).options);
    };
    if (std::ranges::none_of(block_.instructions, count)) return false;
    add("\n% Each instruction takes one of its class's options, or 0 if that has none.\n");
    add_list("option_count", count);
    add(R"(array[INSTRUCTION] of var 0..max(option_count) - 1: options;
constraint forall(i in INSTRUCTION)(options[i] < max(option_count[i], 1));
)");
    return true;
  }

  void add_paths() {
    const std::vector<TreeNode>& nodes = block_.nodes;
    if (nodes.empty()) return;
    MiniZincRows forks;
    for (Index leaf = 0; leaf < count_of(nodes); ++leaf) {
      if (std::ranges::count(nodes, std::optional(leaf), &TreeNode::parent) > 0) continue;
      std::vector<char> on_path(nodes.size());
      for (std::optional<Index> k = leaf; k; k = nodes[*k].parent) on_path[*k] = 1;
      auto& row = forks.emplace_back();
      for (Index node = 0; node < count_of(nodes); ++node) {
        Index fork = node;
        while (on_path[fork] == 0) fork = nodes[fork].parent.value_or(leaf);
        row.push_back(nodes[fork].end);
      }
    }
    add_table("For each path and node, the exit that ends the path's last node at or above it.",
              "fork", forks);
    add_list("node", [](const Instruction& it) { return it.node; });
    add_list("node_end", [&](const Instruction& it) { return nodes[it.node].end; });
    add(R"(% An instruction from another path is on this one too if it issues before the two part.
function var bool: on_path(int: i, int: p) =
  let {{ int: last = fork[p, node[i] + 1] }} in
  last = node_end[i] \/ (i != node_end[i] /\ cycles[i] <= cycles[last]);
)");
  }

  /// A serializing instruction takes all of every resource in its issue cycle.
  void add_holds(Index i, std::span<const int> capacity, MiniZincRows& holds) const {
    const Instruction& it = block_.instructions[i];
    const bool serializes = it.serializing && !machine_.ignore_serializing;
    for (Index r = serializes ? 0 : count_of(machine_.units); r < count_of(capacity); ++r)
      holds.push_back({i, kAnyOption, r + 1, 0, 1, serializes ? capacity[r] : 1});
    const Cycle offset = serializes ? 1 : 0;
    const auto add_use = [&](Index option, UnitUse use) {
      if (use.cycles > offset)
        holds.push_back({i, option, use.unit + 1, offset, use.cycles - offset, 1});
    };
    const InstructionClass& known = machine_.class_named(it.class_name);
    if (known.options.empty()) add_use(kAnyOption, {known.unit, occupancy(it)});
    for (Index option = 0; option < count_of(known.options); ++option) {
      for (const UnitUse use : known.options[option]) add_use(option, use);
    }
  }

  void add_resources(bool chooses) {
    std::vector<int> capacity;
    std::vector<std::string> names;
    for (const Unit& unit : machine_.units) {
      capacity.push_back(unit.count);
      names.push_back(json_string(unit.name));
    }
    capacity.push_back(machine_.issue_width);
    MiniZincRows holds;
    for (Index i = 0; i < size(); ++i) {
      if (!block_.instructions[i].marker) add_holds(i, capacity, holds);
    }
    if (holds.empty()) return;
    add("\n% The resources: the units {}, and the issue slots.\n", fmt::join(names, ", "));
    add("array[int] of int: capacity = [{}];\n", fmt::join(capacity, ", "));
    add_table("Instruction, option or -1 for any, resource, cycles after issue, length, amount.",
              "hold", holds);
    const bool is_tree = !block_.nodes.empty();
    add(R"(constraint forall(r in array2set(col(hold, 3)){})(
  let {{ array[int] of int: own = [h | h in index_set_1of2(hold) where hold[h, 3] = r] }} in
  cumulative([cycles[hold[h, 1]] + hold[h, 4] | h in own], [hold[h, 5] | h in own],
             [hold[h, 6]{}{} | h in own], capacity[r]));
)",
        is_tree ? ", p in index_set_1of2(fork)" : "",
        chooses ? R"( * (hold[h, 2] = -1 \/ options[hold[h, 1]] = hold[h, 2]))" : "",
        is_tree ? " * on_path(hold[h, 1], p)" : "");
  }

  void add_registers(const RegisterCount& limit) {
    std::vector<std::string> ranges;
    for (const Value& value : block_.values) {
      if (value.file != limit.file) continue;
      const std::string start = value.def ? fmt::format("cycles[{}]", *value.def) : "0";
      std::string ends = value.live_out ? "horizon + 1" : start + " + 1";
      for (const Index use : value.uses) ends += fmt::format(", cycles[{}]", use);
      ranges.push_back(fmt::format("{}, max([{}])", start, ends));
    }
    if (ranges.empty()) return;
    add(R"(
% For each value of file {}, its first cycle and the first in which it is no longer live.
constraint let {{ array[int, int] of var int: live = [|
  {} |] }} in
  cumulative(col(live, 1), [max(1, live[v, 2] - live[v, 1]) | v in index_set_1of2(live)],
             [1 | v in index_set_1of2(live)], {});
)",
        json_string(limit.file), fmt::join(ranges, " |\n  "), limit.count);
  }

  void add_length() {
    add("\n% A basic block's cost is its largest issue cycle + occupancy.\n");
    add_list("occupancy", [&](const Instruction& it) { return occupancy(it); });
    add(R"(var int: objective = max(i in INSTRUCTION)(cycles[i] + occupancy[i]);
int: total_weight = 1;
)");
  }

  void add_weighted_exits(Cycle horizon) {
    Weight divisor = 0;  // Smaller numbers suit more solvers.
    for (const Exit& exit : exits_) divisor = std::gcd(divisor, exit.weight);
    MiniZincRows rows;
    Cost largest = 0;
    for (const auto [node, weight] : exits_) {
      rows.push_back({node, weight / divisor});
      largest += Cost{weight / divisor} * horizon;
    }
    if (largest >= std::numeric_limits<std::int32_t>::max())
      add("\n% The objective may reach {}, which is too large for Gecode's 31 bits.", largest);
    add_table("Instruction, weight. The cost is objective / total_weight.", "exit", rows);
    add(R"(var int: objective = sum(k in index_set_1of2(exit))(exit[k, 2] * cycles[exit[k, 1]]);
int: total_weight = sum(col(exit, 2));
)");
  }

  void add_search_and_output(bool chooses) {
    const std::string opening = fmt::format(R"({{"name": {}, "machine": {}, )",
                                            json_string(block_.name), json_string(machine_.name));
    add(R"mzn(
solve :: int_search(cycles, smallest, indomain_min) minimize objective;

% This is a line of results, as `supersched verify` reads them.
output [{},
        "\"cost\": \(fix(objective) / total_weight), \"cycles\": \([c | c in cycles])",{}
        "}}\n"];
)mzn",
        minizinc_string(opening),
        chooses ? "\n        "
                  R"mzn(", \"options\": \([o | o in options])",)mzn"
                : "");
  }

  const Block& block_;
  const Machine& machine_;
  std::vector<Exit> exits_;
  std::string text_;
};

}  // namespace

std::string block_to_minizinc(const Block& block, const Machine& machine) {
  if (machine.in_order) {
    throw InputError(
        "there is no MiniZinc model of an in-order machine, whose cycles follow from an order");
  }
  return MiniZincWriter(block, machine).write(make_problem(block, machine).horizon());
}

}  // namespace supersched
