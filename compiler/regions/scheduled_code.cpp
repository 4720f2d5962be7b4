#include "compiler/regions/scheduled_code.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "models/input_error.hpp"
#include "models/tree.hpp"

namespace supersched {
namespace {

void move_to_landings(Region& region, const Result& schedule) {
  const Block shape = region.outline();
  std::vector<Exit> exits = exits_of(shape);
  const Tree tree = make_tree(shape, exits);
  const auto end_cycle = [&](Index s) { return schedule.cycles[tree.segments[s].end]; };

  std::vector<Operation> moved;
  moved.reserve(region.operations.size());
  for (const Index i : schedule.order) {
    const Index segment = tree.landing(i, schedule.cycles[i], end_cycle);
    Operation& operation = moved.emplace_back(std::move(region.operations[i]));
    operation.instruction.node = shape.instructions[tree.segments[segment].end].node;
    operation.cycle = schedule.cycles[i];
  }
  // Whatever depends on an end issues in a later cycle, so an end can go last in its node.
  std::ranges::stable_sort(moved, {}, [](const Operation& operation) {
    return std::pair(operation.instruction.node, operation.instruction.exit.has_value());
  });
  region.operations = std::move(moved);
}

bool mentions(std::span<const Register> operands, Register reg) {
  return std::ranges::find(operands, reg) != operands.end();
}

/// Whether either of a copy's registers is written, except by the copy, while the other is live.
bool copy_is_needed(const Region& region, const Operation& copy) {
  const Register original = copy.defs.front();
  const Register renamed = copy.uses.front();
  struct Live {
    bool original = false;
    bool renamed = false;
  };
  std::vector<Live> live_after(region.nodes.size());
  for (const Operation& operation : std::views::reverse(region.operations)) {
    const RegionNode& node = region.nodes[operation.instruction.node];
    Live& live = live_after[operation.instruction.node];
    if (operation.instruction.exit) {
      live.original = std::ranges::binary_search(node.live_out, original);
      for (const Index child : node.children) {
        live = {live.original || live_after[child].original,
                live.renamed || live_after[child].renamed};
      }
    }
    const bool writes_original = mentions(operation.defs, original);
    const bool writes_renamed = mentions(operation.defs, renamed);
    if (writes_renamed && (live.original || writes_original)) return true;
    if (writes_original && live.renamed && &operation != &copy) return true;
    live = {(live.original && !writes_original) || mentions(operation.uses, original),
            (live.renamed && !writes_renamed) || mentions(operation.uses, renamed)};
  }
  return false;
}

void drop_needless_copies(Region& region) {
  std::vector<Operation>& operations = region.operations;
  for (auto copy = operations.begin(); copy != operations.end();) {
    if (!copy->is_repair || copy_is_needed(region, *copy)) {
      ++copy;
      continue;
    }
    const Register original = copy->defs.front();
    const Register renamed = copy->uses.front();
    copy = operations.erase(copy);
    for (Operation& operation : operations) {
      std::ranges::replace(operation.defs, renamed, original);
      std::ranges::replace(operation.uses, renamed, original);
    }
  }
}

/// No register of the function starts with it.
std::string unused_prefix(const Function& function) {
  std::string prefix = "%t";
  const auto taken = [&](const std::string& name) { return name.starts_with(prefix); };
  while (std::ranges::any_of(function.registers, taken)) prefix += 't';
  return prefix;
}

}  // namespace

void apply_schedule(Region& region, const Result& schedule) {
  if (schedule.order.empty()) {
    throw InputError(fmt::format(
        "block {}: no schedule of its region was found that keeps to the machine's registers",
        region.nodes.front().block));
  }
  move_to_landings(region, schedule);
  drop_needless_copies(region);
  region.find_ends();
}

void write_back(std::span<const Region> regions, Function& function) {
  const std::string prefix = unused_prefix(function);
  const Register first_made = count_of(function.registers);
  for (const Region& region : regions) {
    // Regions do not share the registers that they made, since one may run in another's gap.
    std::vector<Register> outer = region.outer_registers;
    for (const Register original : region.renamed_from) {
      outer.push_back(count_of(function.registers));
      function.registers.push_back(prefix + std::to_string(outer.back() - first_made));
      function.files.push_back(function.files[original]);
    }
    for (const RegionNode& node : region.nodes) function.blocks[node.block].operations.clear();
    for (Operation operation : region.operations) {
      if (operation.instruction.marker) continue;
      for (Register& reg : operation.defs) reg = outer[reg];
      for (Register& reg : operation.uses) reg = outer[reg];
      const Index block = region.nodes[std::exchange(operation.instruction.node, 0)].block;
      operation.instruction.exit.reset();
      function.blocks[block].operations.push_back(std::move(operation));
    }
  }
}

}  // namespace supersched
