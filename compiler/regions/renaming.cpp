#include "compiler/regions/renaming.hpp"

#include <algorithm>

#include "compiler/regions/function_file.hpp"
#include "compiler/regions/region_graph.hpp"
#include "models/graph.hpp"
#include "models/limits.hpp"

namespace supersched {
namespace {

/// What one operation writes to one register.
struct RegionValue {
  Index writer;
  Register reg;
  bool fixed;
  std::vector<Index> readers{};
  Index repair_node = -1;  ///< The lowest above every exit that needs it; -1 if none does.
};

/// A call's registers are the calling convention's, a gap's code is another region's, and what a
/// fixed operation does is not understood.
bool has_fixed_operands(const Region& region, Index i) {
  return i >= count_of(region.operations) || region.operations[i].is_call() ||
         region.operations[i].is_fixed;
}

Index common_ancestor(const Region& region, Index a, Index b) {
  while (a != b) {
    Index& lower = a > b ? a : b;
    lower = region.nodes[lower].parent;
  }
  return a;
}

/// The values that may be renamed, and whose register holds another value somewhere in the region.
std::vector<RegionValue> find_contested_values(const Region& region, bool speculate_loads) {
  std::vector<RegionValue> values;
  std::vector<Index> first_value;
  std::vector<Index> tenants(region.register_count());
  for (Index i = 0; i < count_of(region.operations); ++i) {
    first_value.push_back(count_of(values));
    const std::vector<Register>& defs = region.operations[i].defs;
    for (auto reg = defs.begin(); reg != defs.end(); ++reg) {
      const bool repeats = std::find(defs.begin(), reg, *reg) != reg;
      values.push_back({i, *reg, repeats || region.is_end(i) || has_fixed_operands(region, i)});
      ++tenants[*reg];
    }
  }
  const auto value_of = [&](Index writer, Register reg) -> RegionValue& {
    return *std::ranges::find(values.begin() + first_value[writer], values.end(), reg,
                              &RegionValue::reg);
  };
  RegionFlow flow = find_flow(region, speculate_loads);
  for (const auto& [from, to, hazard, reg, distance] : flow.dependences) {
    if (hazard != Hazard::kTrue || reg == kNoRegister || from >= count_of(first_value)) continue;
    RegionValue& value = value_of(from, reg);
    if (has_fixed_operands(region, to)) {
      value.fixed = true;
    } else if (region.is_end(to) && region.nodes[region.node_of(to)].returns) {
      flow.escapes.push_back({from, reg, region.node_of(to)});  // The caller reads it.
    } else {
      value.readers.push_back(to);
    }
  }
  for (const auto& [writer, reg, node] : flow.escapes) {
    Index& lowest = value_of(writer, reg).repair_node;
    lowest = lowest < 0 ? node : common_ancestor(region, lowest, node);
  }
  const std::vector<RegisterSet> live_in = find_live_in(region);
  for (const Register reg : live_in.front()) ++tenants[reg];
  std::erase_if(values, [&](const RegionValue& v) { return v.fixed || tenants[v.reg] == 1; });
  return values;
}

Register give_own_register(Region& region, const RegionValue& value) {
  const Register fresh = region.register_count();
  region.renamed_from.push_back(region.outer_registers[value.reg]);
  std::ranges::replace(region.operations[value.writer].defs, value.reg, fresh);
  for (const Index reader : value.readers) {
    std::ranges::replace(region.operations[reader].uses, value.reg, fresh);
  }
  return fresh;
}

/// Each operation's first cycle on a machine without resource limits.
std::vector<Cycle> unlimited_schedule(const Region& region, bool speculate_loads) {
  const Block block = to_treegion(region, speculate_loads);
  std::vector<Edge> edges = edges_with_implied(block, exits_of(block));
  std::ranges::sort(edges, {}, &Edge::to);
  std::vector<Cycle> cycles(region.operations.size(), 1);
  for (const auto& [from, to, latency, most] : edges) {
    cycles[to] = std::max(cycles[to], std::min(cycles[from] + latency, kNever));
  }
  return cycles;
}

void keep_those_worth_a_copy(std::vector<RegionValue>& values, const Region& region,
                             bool speculate_loads) {
  std::erase_if(values, [](const RegionValue& value) { return value.readers.empty(); });
  if (values.empty()) return;
  Region renamed = region;
  for (const RegionValue& value : values) give_own_register(renamed, value);
  const std::vector<Cycle> before = unlimited_schedule(region, speculate_loads);
  const std::vector<Cycle> after = unlimited_schedule(renamed, speculate_loads);
  std::erase_if(values, [&](const RegionValue& value) {
    const Operation& writer = region.operations[value.writer];
    const Cycle ready = after[value.writer] + writer.forwarded.value_or(writer.instruction.latency);
    return after[value.writer] >= before[value.writer] ||
           ready > before[region.nodes[value.repair_node].end];
  });
  const Index room = std::max(0, limits::kInstructions - count_of(region.operations));
  if (count_of(values) > room) values.erase(values.begin() + room, values.end());
}

/// A float's copy is a float operation. Any other is an integer one, or else takes only a slot.
Operation repair_copy(const Operation& writer, const Machine& machine) {
  std::string_view class_name = writer.instruction.class_name;
  if (class_name != "float" && has_class(machine, "integer")) {
    class_name = "integer";
  } else if (has_class(machine, kSlotClass)) {
    class_name = kSlotClass;
  }
  return {.instruction = {.class_name = std::string(class_name),
                          .latency = latency_of(OperationKind::kPlain, machine).value_or(1),
                          .op = "copy"},
          .is_repair = true};
}

/// A copy goes as low as it can, so that the paths which do not need it do not run it.
void rename_with_copies(Region& region, std::span<const RegionValue> values,
                        const Machine& machine) {
  std::vector<std::vector<Operation>> copies(region.nodes.size());
  for (const RegionValue& value : values) {
    Operation copy = repair_copy(region.operations[value.writer], machine);
    copy.instruction.node = value.repair_node;
    copy.defs = {value.reg};
    copy.uses = {give_own_register(region, value)};
    copies[value.repair_node].push_back(std::move(copy));
  }
  std::vector<Operation> operations;
  operations.reserve(region.operations.size() + values.size());
  for (Operation& operation : region.operations) {
    if (operation.instruction.exit) {
      std::ranges::move(copies[operation.instruction.node], std::back_inserter(operations));
    }
    operations.push_back(std::move(operation));
  }
  region.operations = std::move(operations);
  region.find_ends();
}

}  // namespace

void rename_values(Region& region, const Machine& machine, bool allow_copies) {
  std::vector<RegionValue> live_out;
  for (RegionValue& value : find_contested_values(region, machine.speculate_loads)) {
    if (value.repair_node < 0) {
      give_own_register(region, value);
    } else if (allow_copies) {
      live_out.push_back(std::move(value));
    }
  }
  keep_those_worth_a_copy(live_out, region, machine.speculate_loads);
  if (!live_out.empty()) rename_with_copies(region, live_out, machine);
}

}  // namespace supersched
