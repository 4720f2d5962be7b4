#include "models/validation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "models/graph.hpp"
#include "models/input_error.hpp"
#include "models/limits.hpp"
#include "models/tree.hpp"

namespace supersched {
namespace {

/// `subject` is called only to word a refusal.
template <class Subject>
void require_between(std::int64_t value, std::int64_t least, std::int64_t most, Subject subject) {
  if (value >= least && value <= most) return;
  throw InputError(
      fmt::format("{} is {}, but must be from {} to {}", subject(), value, least, most));
}

void validate_instructions(const Block& block) {
  require_between(std::ssize(block.instructions), 1, limits::kInstructions,
                  [] { return "the number of instructions"; });
  Index exits = 0;
  bool weighted = false;
  for (Index i = 0; i < count_of(block.instructions); ++i) {
    const Instruction& instruction = block.instructions[i];
    require_between(instruction.latency, 0, limits::kLatency,
                    [i] { return fmt::format("instruction {}: latency", i); });
    require_between(instruction.occupancy, 1, limits::kLatency,
                    [i] { return fmt::format("instruction {}: occupancy", i); });
    require_between(instruction.first_write.value_or(0), 0, instruction.latency,
                    [i] { return fmt::format("instruction {}: first_write", i); });
    if (instruction.node != 0 && block.nodes.empty()) {
      throw InputError(fmt::format("instruction {} has a node, but the block has no nodes", i));
    }
    if (instruction.marker && !instruction.exit) {
      throw InputError(fmt::format("instruction {}: a marker needs an exit weight", i));
    }
    if (!instruction.exit) continue;
    const double weight = *instruction.exit;
    if (!std::isfinite(weight) || weight < 0) {
      throw InputError(fmt::format(
          "instruction {}: exit weight is {}, but must be finite and not negative", i, weight));
    }
    ++exits;
    weighted = weighted || weight > 0;
  }
  require_between(exits, 0, limits::kExits, [] { return "the number of exits"; });
  if (exits > 0 && !weighted) throw InputError("all exit weights are zero");
}

void validate_edges(const Block& block) {
  require_between(std::ssize(block.edges), 0, limits::kEdges, [] { return "the number of edges"; });
  for (Index k = 0; k < count_of(block.edges); ++k) {
    const Edge& edge = block.edges[k];
    for (const Index end : {edge.from, edge.to}) {
      require_between(end, 0, count_of(block.instructions) - 1,
                      [k] { return fmt::format("edge {}: index out of range: it", k); });
    }
    require_between(edge.latency, 0, limits::kLatency,
                    [k] { return fmt::format("edge {}: latency", k); });
    if (edge.most == kNever) continue;
    require_between(edge.most, edge.latency, limits::kLatency,
                    [k] { return fmt::format("edge {}: its greatest delay", k); });
  }
}

void validate_values(const Block& block) {
  require_between(std::ssize(block.values), 0, limits::kValues,
                  [] { return "the number of values"; });
  const Index last = count_of(block.instructions) - 1;
  std::vector<std::string_view> files;
  std::int64_t uses = 0;
  for (Index k = 0; k < count_of(block.values); ++k) {
    const Value& value = block.values[k];
    if (value.file.empty()) throw InputError(fmt::format("value {}: its file has no name", k));
    if (std::ranges::find(files, value.file) == files.end()) files.emplace_back(value.file);
    require_between(std::ssize(files), 1, limits::kRegisterFiles,
                    [] { return "the number of register files"; });
    require_between(value.def.value_or(0), 0, last,
                    [k] { return fmt::format("value {}: index out of range: its def", k); });
    for (const Index use : value.uses) {
      require_between(use, 0, last,
                      [k] { return fmt::format("value {}: index out of range: a use", k); });
    }
    uses += std::ssize(value.uses);
  }
  require_between(uses, 0, limits::kEdges, [] { return "the number of uses of values"; });
}

void validate_pin_order(const Partial& partial) {
  if (partial.order.empty()) return;
  std::vector<Index> pinned;
  for (Index i = 0; i < count_of(partial.cycles); ++i) {
    if (partial.cycles[i] != kUnscheduled) pinned.push_back(i);
  }
  std::vector<Index> listed = partial.order;
  std::ranges::sort(listed);
  if (listed != pinned) throw InputError("partial: order must list each pinned instruction once");
}

void validate_partial(const Block& block) {
  const Partial& partial = block.partial;
  require_between(partial.from, 1, limits::kSerialLength, [] { return "partial: from"; });
  if (!partial.cycles.empty() && partial.cycles.size() != block.instructions.size()) {
    throw InputError(fmt::format("partial has {} cycles for {} instructions", partial.cycles.size(),
                                 block.instructions.size()));
  }
  for (Index i = 0; i < count_of(partial.cycles); ++i) {
    if (partial.cycles[i] == kUnscheduled) continue;
    require_between(partial.cycles[i], 1, limits::kSerialLength,
                    [i] { return fmt::format("partial: the cycle of instruction {}", i); });
  }
}

std::int64_t count_paths(const Block& block) {
  std::vector<char> is_parent(block.nodes.size());
  for (const TreeNode& node : block.nodes) {
    if (node.parent) is_parent[*node.parent] = 1;
  }
  return std::ranges::count(is_parent, 0);
}

void validate_serial_length(const Block& block) {
  std::vector<Cycle> spans;
  spans.reserve(block.instructions.size());
  for (const Instruction& instruction : block.instructions) spans.push_back(instruction.occupancy);
  for (const Edge& edge : block.edges) spans[edge.from] = std::max(spans[edge.from], edge.latency);
  Cycle start = block.partial.from;
  for (const Cycle pin : block.partial.cycles) start = std::max(start, pin);
  std::int64_t length = start;
  for (const Cycle span : spans) length += span;
  require_between(length, 0, limits::kSerialLength,
                  [] { return "the block's length in cycles, one instruction after another,"; });
  require_between(length * count_paths(block), 0, limits::kPathCycles, [] {
    return "the treegion's length in cycles, one instruction after another, times its paths,";
  });
}

void validate_groups(const Machine& machine) {
  std::vector<char> grouped(machine.units.size());
  int units = 0;
  int groups = 0;
  for (const Unit& unit : machine.units) {
    units += unit.count;
    if (unit.members.empty()) continue;
    ++groups;
    require_between(std::ssize(unit.members), 1, limits::kGroupMembers,
                    [&] { return fmt::format("the size of group {:?}", unit.name); });
    for (const Index member : unit.members) {
      if (!machine.units[member].members.empty() || std::exchange(grouped[member], 1) != 0) {
        throw InputError(fmt::format("group {:?}: {:?} is a group, or is in one already", unit.name,
                                     machine.units[member].name));
      }
    }
  }
  require_between(groups, 0, limits::kGroups, [] { return "the number of groups"; });
  require_between(units, 1, limits::kPipelineUnits,
                  [] { return "the number of units, counting those in a group twice,"; });
}

void validate_needs(const Machine& machine, const InstructionClass& known) {
  const std::vector<UnitUse>& uses = known.needs.uses;
  require_between(known.needs.micro_ops, 1, limits::kUnitCount,
                  [&] { return fmt::format("class {:?}: micro_ops", known.name); });
  for (const UnitUse& use : uses) {
    const Unit& unit = machine.units[use.unit];
    require_between(use.cycles, 1, limits::kLatency, [&] {
      return fmt::format("class {:?}: its use of {:?}", known.name, unit.name);
    });
    const auto taken = std::ranges::count_if(uses, [&](const UnitUse& other) {
      return other.unit == use.unit || std::ranges::count(unit.members, other.unit) > 0;
    });
    if (taken > unit.count || std::ranges::count(uses, use.unit, &UnitUse::unit) > 1) {
      throw InputError(fmt::format("class {:?} uses {:?} too many times", known.name, unit.name));
    }
  }
}

void validate_options(const Machine& machine, const InstructionClass& known) {
  require_between(std::ssize(known.options), 0, limits::kOptions,
                  [&] { return fmt::format("class {:?}: the number of options", known.name); });
  for (Index k = 0; k < count_of(known.options); ++k) {
    const UnitOption& option = known.options[k];
    const auto subject = [&] { return fmt::format("class {:?}: option {}", known.name, k); };
    if (machine.in_order) throw InputError(subject() + ": an in-order machine has groups instead");
    if (option.empty()) throw InputError(subject() + " names no unit");
    for (const UnitUse& use : option) {
      require_between(use.unit, 0, count_of(machine.units) - 1,
                      [&] { return subject() + ": a unit"; });
      const std::string& unit = machine.units[use.unit].name;
      require_between(use.cycles, 1, limits::kLatency,
                      [&] { return fmt::format("{}: its hold on {:?}", subject(), unit); });
      if (std::ranges::count(option, use.unit, &UnitUse::unit) > 1)
        throw InputError(fmt::format("{} names {:?} twice", subject(), unit));
    }
  }
}

void validate_registers(const Machine& machine) {
  require_between(std::ssize(machine.registers), 0, limits::kRegisterFiles,
                  [] { return "the number of register files"; });
  for (const RegisterCount& limit : machine.registers) {
    if (machine.in_order) throw InputError("an in-order machine cannot limit its registers");
    require_between(limit.count, 0, limits::kValues,
                    [&] { return fmt::format("the number of {:?} registers", limit.file); });
    if (std::ranges::count(machine.registers, limit.file, &RegisterCount::file) > 1)
      throw InputError(fmt::format("register file {:?} is listed twice", limit.file));
  }
}

void validate_pipeline(const Machine& machine) {
  require_between(machine.issue_width, 1, limits::kPipelineWidth,
                  [] { return "an in-order machine's issue_width"; });
  validate_groups(machine);
  for (const InstructionClass& known : machine.classes) validate_needs(machine, known);
}

}  // namespace

void validate(const Block& block) {
  if (!std::isfinite(block.frequency) || block.frequency < 0) {
    throw InputError(
        fmt::format("frequency is {}, but must be finite and not negative", block.frequency));
  }
  validate_instructions(block);
  if (!block.nodes.empty()) require_tree(block);
  validate_edges(block);
  validate_values(block);
  validate_partial(block);
  validate_pin_order(block.partial);
  validate_serial_length(block);
  require_acyclic(block);
}

void validate(const Machine& machine) {
  require_between(machine.issue_width, 1, limits::kUnitCount, [] { return "issue_width"; });
  require_between(std::ssize(machine.units), 1, limits::kUnitKinds,
                  [] { return "the number of unit kinds"; });
  for (const Unit& unit : machine.units) {
    require_between(unit.count, 1, limits::kUnitCount,
                    [&] { return fmt::format("the count of unit {:?}", unit.name); });
  }
  if (machine.classes.empty()) throw InputError("the machine has no classes");
  for (const InstructionClass& known : machine.classes) {
    const auto field = [&](const char* name) {
      return [&known, name] { return fmt::format("class {:?}: {}", known.name, name); };
    };
    require_between(known.unit, 0, count_of(machine.units) - 1, field("unit"));
    require_between(known.latency.value_or(1), 0, limits::kLatency, field("latency"));
    require_between(known.occupancy.value_or(1), 1, limits::kLatency, field("occupancy"));
    validate_options(machine, known);
  }
  validate_registers(machine);
  if (machine.in_order) validate_pipeline(machine);
  for (const KindLatency& entry : machine.latencies) {
    require_between(entry.latency, 0, limits::kLatency,
                    [&] { return fmt::format("the latency of {:?}", entry.kind); });
  }
}

}  // namespace supersched
