#include "models/problem.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <boost/container/flat_map.hpp>
#include <fmt/format.h>

#include "models/input_error.hpp"
#include "models/limits.hpp"
#include "models/live_ranges.hpp"
#include "models/pipeline.hpp"
#include "models/pipeline_problem.hpp"
#include "models/unit_options.hpp"

namespace supersched {
namespace {

/// Enough for nearly every block, so that their vectors are allocated once.
constexpr std::size_t kUsualKinds = 12;

constexpr Index kNoKind = -1;

Index add_kind(std::vector<Kind>& kinds, Index unit, Cycle occupancy, bool serializing) {
  kinds.push_back({unit, occupancy, serializing, 0, 0});
  return count_of(kinds) - 1;
}

Index intern_kind(std::vector<Kind>& kinds, Index unit, Cycle occupancy, bool serializing) {
  const auto found = std::ranges::find_if(kinds, [&](const Kind& kind) {
    return kind.unit == unit && kind.occupancy == occupancy && kind.serializing == serializing;
  });
  return found == kinds.end() ? add_kind(kinds, unit, occupancy, serializing)
                              : static_cast<Index>(found - kinds.begin());
}

InstructionType type_of(const Instruction& instruction, std::string_view class_name) {
  if (instruction.type) return *instruction.type;
  if (instruction.exit || class_name == "branch") return InstructionType::kBranch;
  if (class_name == "memory") return InstructionType::kMemory;
  return class_name == "float" ? InstructionType::kFloat : InstructionType::kInteger;
}

/// `kind_of(instruction, its class)` gives an index into the problem's kinds.
template <class KindOf>
void add_instructions(Problem& problem, const Block& block, const Machine& machine,
                      KindOf kind_of) {
  problem.nodes.reserve(block.instructions.size() + 1);
  problem.kinds.reserve(kUsualKinds);
  try {
    for (const Instruction& instruction : block.instructions) {
      if (instruction.marker) {
        const Index kind = intern_kind(problem.kinds, kNoUnit, 1, false);
        problem.nodes.push_back({kind, instruction.latency, 1, false});
        continue;
      }
      const InstructionClass& known = machine.class_named(instruction.class_name);
      problem.nodes.push_back({kind_of(instruction, known), instruction.latency, 1, false,
                               type_of(instruction, known.name), instruction.joined});
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("instruction {}: {}", problem.size(), error.what()));
  }
}

/// Which resources can run out, given the kinds that the block has.
class ScarceResources {
 public:
  ScarceResources(const Problem& problem, const Machine& machine) {
    int issuable = 0;
    bool serializes = false;
    std::array<bool, limits::kUnitKinds> used{};
    for (const Kind& kind : problem.kinds) {
      if (kind.unit == kNoUnit) continue;
      const int count = machine.units[kind.unit].count;
      issuable += std::exchange(used[kind.unit], true) ? 0 : count;
      unit_[kind.unit] = unit_[kind.unit] || count < machine.issue_width || kind.occupancy > 1;
      serializes = serializes || kind.serializing;
    }
    // The slots stand in for the units that are left out, and with serializing instructions they
    // give the strongest count of all.
    slots_ = issuable > machine.issue_width || serializes || used != unit_;
    if (count_of(machine.units) == 1 && unit_[0] && machine.units[0].count <= machine.issue_width) {
      slots_ = false;
    }
  }

  [[nodiscard]] bool unit(Index unit) const { return unit_[unit]; }
  [[nodiscard]] bool slots() const { return slots_; }

 private:
  std::array<bool, limits::kUnitKinds> unit_{};
  bool slots_;
};

void add_reservations(Problem& problem, const Machine& machine) {
  const Index slots = count_of(machine.units);
  problem.capacity.reserve(slots + 1);
  for (const Unit& unit : machine.units) problem.capacity.push_back(unit.count);
  problem.capacity.push_back(machine.issue_width);

  const ScarceResources scarce(problem, machine);
  std::vector<Reservation>& reservations = problem.reservations;
  reservations.reserve(3 * kUsualKinds);
  for (Kind& kind : problem.kinds) {
    kind.first_reservation = count_of(reservations);
    if (kind.unit == kNoUnit) continue;
    if (kind.serializing) {
      for (Index unit = 0; unit < slots; ++unit) {
        if (scarce.unit(unit)) reservations.push_back({unit, 0, 1, problem.capacity[unit]});
      }
      if (kind.occupancy > 1) reservations.push_back({kind.unit, 1, kind.occupancy - 1, 1});
    } else if (scarce.unit(kind.unit)) {
      reservations.push_back({kind.unit, 0, kind.occupancy, 1});
    }
    if (scarce.slots()) {
      reservations.push_back({slots, 0, 1, kind.serializing ? machine.issue_width : 1});
    }
    kind.reservation_count = count_of(reservations) - kind.first_reservation;
  }
}

Index add_artificial_exit(Problem& problem, Weight weight) {
  problem.exits.push_back({problem.size(), weight});
  problem.nodes.push_back({intern_kind(problem.kinds, kNoUnit, 1, false), 0, 1, false});
  return problem.last_exit();
}

Cycle occupancy_of(const Instruction& instruction, const Machine& machine) {
  return machine.ignore_occupancy ? 1 : instruction.occupancy;
}

void close_basic_block(Problem& problem, const Block& block, const Machine& machine,
                       std::vector<Edge>& edges) {
  const Index exit = add_artificial_exit(problem, 1);
  for (Index i = 0; i < exit; ++i) {
    const Instruction& it = block.instructions[i];
    edges.push_back({i, exit, machine.in_order ? it.latency : occupancy_of(it, machine)});
  }
}

void add_tree(Problem& problem, const Block& block, std::vector<Edge>& edges) {
  Tree tree = make_tree(block, problem.exits);
  if (tree.path_count() == 1) return;
  const Index exit = add_artificial_exit(problem, 0);
  for (Index s = 0; s < count_of(tree.segments); ++s) {
    if (tree.segments[s].subtree_end == s + 1) edges.push_back({tree.segments[s].end, exit, 0});
  }
  problem.tree = std::move(tree);
  problem.rules.set(Rule::kTree, true);
}

std::vector<Edge> add_exits(Problem& problem, const Block& block, const Machine& machine) {
  problem.exits = exits_of(block);
  std::vector<Edge> edges = edges_with_implied(block, problem.exits);
  if (problem.exits.empty()) close_basic_block(problem, block, machine, edges);
  return edges;
}

void add_graph(Problem& problem, const Block& block, const Machine& machine) {
  std::vector<Edge> edges = add_exits(problem, block, machine);
  if (!block.nodes.empty()) add_tree(problem, block, edges);
  problem.graph = Graph(problem.size(), edges);
}

/// On any machine but a pipeline.
bool serializes(const Instruction& instruction, const Machine& machine) {
  if (instruction.joined) throw InputError("it is joined, which needs an in-order machine");
  return instruction.serializing && !machine.ignore_serializing;
}

void fill_for_units(Problem& problem, const Block& block, const Machine& machine) {
  // Most instructions are of their unit's plain kind, which is looked up only once.
  std::array<Index, limits::kUnitKinds> plain_kinds;
  plain_kinds.fill(kNoKind);
  add_instructions(problem, block, machine, [&](const Instruction& it, const auto& known) {
    const Cycle occupancy = occupancy_of(it, machine);
    const bool serializing = serializes(it, machine);
    if (occupancy > 1 || serializing)
      return intern_kind(problem.kinds, known.unit, occupancy, serializing);
    Index& plain = plain_kinds[known.unit];
    if (plain == kNoKind) plain = add_kind(problem.kinds, known.unit, 1, false);
    return plain;
  });
  add_graph(problem, block, machine);
  add_reservations(problem, machine);
}

/// A class with a plain unit has one option here.
void fill_for_options(Problem& problem, const Block& block, const Machine& machine) {
  UnitOptions options{count_of(machine.units), {}};
  options.by_kind.reserve(kUsualKinds);
  boost::container::flat_map<std::tuple<const InstructionClass*, Cycle, bool>, Index> kinds;
  kinds.reserve(kUsualKinds);
  add_instructions(problem, block, machine, [&](const Instruction& it, const auto& known) {
    const Cycle occupancy = known.options.empty() ? occupancy_of(it, machine) : 0;
    const bool serializing = serializes(it, machine);
    const auto [entry, is_new] =
        kinds.try_emplace({&known, occupancy, serializing}, count_of(problem.kinds));
    if (!is_new) return entry->second;
    options.by_kind.resize(problem.kinds.size());
    const KindOptions& added = options.by_kind.emplace_back(
        occupancy > 0 ? KindOptions(std::array{UnitOption{{known.unit, occupancy}}})
                      : KindOptions(known.options));
    return add_kind(problem.kinds, added.options.front().uses.front().unit, added.longest_hold,
                    serializing);
  });
  add_graph(problem, block, machine);
  reserve_for_options(problem, machine, std::move(options));
}

void fill_for_pipeline(Problem& problem, const Block& block, const Machine& machine) {
  PipelineBuilder builder(problem, block, machine);
  add_instructions(problem, block, machine, [&](const Instruction& it, const auto& known) {
    return builder.kind_of(it, known);
  });
  builder.finish(add_exits(problem, block, machine));
}

void add_side_constraints(Problem& problem, const Block& block, const Machine& machine) {
  for (const Edge& edge : block.edges) {
    if (edge.most != kNever) [[unlikely]]
      problem.greatest_delays.push_back(edge);
  }
  problem.rules.set(Rule::kGreatestDelays, !problem.greatest_delays.empty());
  if (machine.in_order && problem.has(Rule::kGreatestDelays))
    throw InputError("an edge has a greatest delay, which an in-order machine cannot keep");
  if (block.values.empty()) return;
  problem.values = std::make_shared<const LiveRanges>(block, machine);
  problem.rules.set(Rule::kRegisters, std::ranges::min(problem.values->limits) != kNoRegisterLimit);
}

}  // namespace

Problem make_problem(const Block& block, const Machine& machine) {
  Problem problem;
  problem.instruction_count = count_of(block.instructions);
  if (machine.in_order) {
    fill_for_pipeline(problem, block, machine);
  } else {
    const auto is_plain = [](const InstructionClass& known) { return known.options.empty(); };
    (std::ranges::all_of(machine.classes, is_plain) ? fill_for_units : fill_for_options)(
        problem, block, machine);
  }
  add_side_constraints(problem, block, machine);
  if (block.partial.from != 1 || !block.partial.cycles.empty()) problem.pin(block.partial);
  return problem;
}

Cost Problem::cost(std::span<const Cycle> schedule) const {
  Cost total = 0;
  for (const Exit& exit : exits) total += Cost{exit.weight} * schedule[exit.node];
  return total;
}

double Problem::in_cycles(Cost cost) const {
  Weight total = 0;
  for (const Exit& exit : exits) total += exit.weight;
  return static_cast<double>(static_cast<long double>(cost) / static_cast<long double>(total));
}

Cycle Problem::horizon() const {
  // Past the last release, a cycle in which nothing is in flight can be cut out at no cost. That
  // lengthens no delay, and leaves each other cycle its live values and its holds.
  Cycle last_release = 1;
  Cycle in_flight = 0;
  for (Index i = 0; i < size(); ++i) {
    Cycle span = kind_of(i).occupancy;
    for (const Arc& arc : graph.successors(i)) span = std::max(span, arc.latency);
    if (pipeline) span = std::max({span, nodes[i].latency, timing_of(*this, i).micro_ops});
    in_flight += span;
    last_release = std::max(last_release, nodes[i].release);
  }
  return last_release + in_flight;
}

void Problem::pin(const Partial& partial) {
  from = partial.from;
  for (Index i = 0; i < instruction_count; ++i) {
    const Cycle cycle = partial.cycles.empty() ? kUnscheduled : partial.cycles[i];
    nodes[i].pinned = cycle != kUnscheduled;
    nodes[i].release = nodes[i].pinned ? cycle : from;
  }
  const auto is_free = [&](const Arc& arc) { return !nodes[arc.node].pinned; };
  rules = rules.without({Rule::kPins, Rule::kPinsAhead});
  for (Index i = 0; i < instruction_count; ++i) {
    if (!nodes[i].pinned) continue;
    rules.set(Rule::kPins, true);
    if (nodes[i].release > from || std::ranges::any_of(graph.predecessors(i), is_free)) {
      rules.set(Rule::kPinsAhead, true);
    }
  }
  if (pipeline) order_pins(*this, partial.order);
}

Partial Problem::pins() const {
  Partial partial{from, Schedule(size(), kUnscheduled), pinned_order};
  for (Index i = 0; i < size(); ++i) {
    if (nodes[i].pinned) partial.cycles[i] = nodes[i].release;
  }
  return partial;
}

Schedule Problem::for_all_nodes(Schedule cycles) const {
  if (count_of(cycles) == size()) return cycles;
  cycles.push_back(graph.earliest_after(last_exit(), cycles, 1));
  return cycles;
}

}  // namespace supersched
