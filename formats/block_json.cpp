#include "formats/block_json.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "formats/json_line.hpp"
#include "models/limits.hpp"

namespace supersched {
namespace {

// clang-format off
enum InstructionField : std::uint8_t {
    kClass, kOp, kLatency, kExit, kSerializing, kOccupancy, kNode, kMarker, kType, kFirstWrite,
    kJoined};
constexpr auto kInstructionFields = std::to_array<std::string_view>({
    "class", "op", "latency", "exit", "serializing", "occupancy", "node", "marker", "type",
    "first_write", "joined", "meta"});
// clang-format on

InstructionType instruction_type_from(Json field) {
  const auto* const name = std::ranges::find(kInstructionTypeNames, field.text());
  if (name == kInstructionTypeNames.end()) {
    field.refuse(fmt::format("one of {}", fmt::join(kInstructionTypeNames, ", ")));
  }
  return static_cast<InstructionType>(name - kInstructionTypeNames.begin());
}

bool has_class_defaults(const Machine& machine) {
  return std::ranges::any_of(machine.classes, [](const InstructionClass& known) {
    return known.latency || known.occupancy;
  });
}

/// `defaults` is null if no class has any.
void read_instruction(Json object, const Machine* defaults, Instruction& instruction) {
  FieldNames names(kInstructionFields);
  std::optional<Cycle> latency;
  std::optional<Cycle> occupancy;
  for (const Json field : object.fields()) {
    const std::size_t which = names.admit(field);
    if (field.is_null()) continue;
    // clang-format off
    switch (which) {
      case kClass: instruction.class_name = field.text(); break;
      case kOp: instruction.op = field.text(); break;
      case kLatency: latency = field.integer(); break;
      case kExit: instruction.exit = field.number(); break;
      case kSerializing: instruction.serializing = field.boolean(); break;
      case kOccupancy: occupancy = field.integer(); break;
      case kNode: instruction.node = field.integer(); break;
      case kMarker: instruction.marker = field.boolean(); break;
      case kType: instruction.type = instruction_type_from(field); break;
      case kFirstWrite: instruction.first_write = field.integer(); break;
      case kJoined: instruction.joined = field.boolean(); break;
      default: break;
    }
    // clang-format on
  }
  if (!instruction.marker) {
    if (instruction.class_name.empty()) throw InputError("field \"class\" is missing");
    if (defaults != nullptr) {
      const InstructionClass& known = defaults->class_named(instruction.class_name);
      if (!latency) latency = known.latency;
      if (!occupancy) occupancy = known.occupancy;
    }
  }
  instruction.latency = latency.value_or(1);
  instruction.occupancy = occupancy.value_or(1);
}

/// Refused before anything is built from them, which takes many times the memory of their text.
JsonRange<false> items_up_to(Json array, std::size_t most) {
  const JsonRange<false> items = array.items();
  if (items.size() <= most) return items;
  throw InputError(
      fmt::format("the number of {} is {}, but the limit is {}", array.name(), items.size(), most));
}

std::vector<Instruction> read_instructions(Json array, const Machine& machine) {
  const Machine* const defaults = has_class_defaults(machine) ? &machine : nullptr;
  const JsonRange<false> items = items_up_to(array, limits::kInstructions);
  std::vector<Instruction> instructions;
  instructions.reserve(items.size());
  for (const Json item : items) {
    within("instruction", instructions.size(),
           [&] { read_instruction(item, defaults, instructions.emplace_back()); });
  }
  return instructions;
}

Edge read_edge(Json array, std::span<const Instruction> instructions) {
  const JsonRange<false> items = array.items();
  if (items.size() != 2 && items.size() != 3) {
    throw InputError("it must be [from, to] or [from, to, latency]");
  }
  auto item = items.begin();
  Edge edge;
  edge.from = (*item).integer();
  edge.to = (*++item).integer();
  if (++item != items.end() && !(*item).is_null()) {
    edge.latency = (*item).integer();
  } else if (edge.from >= 0 && edge.from < count_of(instructions)) {
    edge.latency = instructions[edge.from].latency;
  }
  return edge;
}

std::vector<Edge> read_edges(Json array, std::span<const Instruction> instructions) {
  const JsonRange<false> items = items_up_to(array, limits::kEdges);
  std::vector<Edge> edges;
  edges.reserve(items.size());
  for (const Json item : items) {
    edges.push_back(within("edge", edges.size(), [&] { return read_edge(item, instructions); }));
  }
  return edges;
}

Partial read_partial(Json object) {
  const JsonObject fields(object, {"from", "cycles", "order"});
  Partial partial;
  if (const auto from = fields.find("from")) partial.from = from->integer();
  if (const auto cycles = fields.find("cycles")) {
    for (const Json pin : items_up_to(*cycles, limits::kInstructions)) {
      if (!pin.is_null() && pin.integer() < 1) pin.refuse("null or a cycle, counted from 1");
      partial.cycles.push_back(pin.is_null() ? kUnscheduled : pin.integer());
    }
  }
  if (const auto order = fields.find("order")) partial.order = order->integers();
  return partial;
}

std::vector<TreeNode> read_tree_nodes(Json array) {
  std::vector<TreeNode> nodes;
  for (const Json item : items_up_to(array, limits::kExits)) {
    nodes.push_back(within("node", nodes.size(), [&] {
      const JsonObject fields(item, {"parent", "end"});
      TreeNode node{.end = fields.at("end").integer()};
      if (const auto parent = fields.find("parent")) node.parent = parent->integer();
      return node;
    }));
  }
  return nodes;
}

void refuse_other_records(Json root) {
  if (root.find("blocks")) throw InputError("this is a function; `regions` forms its blocks");
  if (root.find("issue_width")) throw InputError("this is a machine, not a block");
  if (root.find("index")) throw InputError("this is a result, not a block");
}

std::string instruction_to_json(const Instruction& instruction, bool in_tree, bool in_full) {
  JsonLine line;
  if (!instruction.op.empty()) line.add("op", instruction.op);
  if (!instruction.class_name.empty()) line.add("class", instruction.class_name);
  if (in_full || instruction.latency != 1) line.add("latency", instruction.latency);
  if (in_full || instruction.occupancy != 1) line.add("occupancy", instruction.occupancy);
  if (instruction.serializing) line.add("serializing", true);
  if (instruction.exit) line.add("exit", *instruction.exit);
  if (in_tree) line.add("node", instruction.node);
  if (instruction.marker) line.add("marker", true);
  if (instruction.type)
    line.add("type", kInstructionTypeNames.at(static_cast<std::size_t>(*instruction.type)));
  if (instruction.first_write) line.add("first_write", *instruction.first_write);
  if (instruction.joined) line.add("joined", true);
  return line.finish();
}

std::string partial_to_json(const Partial& partial) {
  JsonLine line;
  line.add("from", partial.from);
  if (!partial.cycles.empty()) {
    line.add_json("cycles", json_array(partial.cycles, [](Cycle pin) {
                    return pin == kUnscheduled ? "null" : std::to_string(pin);
                  }));
  }
  if (!partial.order.empty()) line.add("order", partial.order);
  return line.finish();
}

std::string tree_node_to_json(const TreeNode& node) {
  return JsonLine()
      .add_json("parent", node.parent ? std::to_string(*node.parent) : "null")
      .add("end", node.end)
      .finish();
}

}  // namespace

Block block_from_json(Json root, const Record& record, const Machine& machine) {
  if (!root.find("instructions")) refuse_other_records(root);
  const JsonObject fields(root, {"name", "group", "frequency", "instructions", "edges", "partial",
                                 "nodes", "meta", "$schema"});
  const std::optional<Json> name = fields.find("name");
  const std::optional<Json> group = fields.find("group");
  Block block;
  block.name = name ? std::string(name->text()) : record.default_name();
  block.group = group ? group->text() : record.default_group();
  if (const auto frequency = fields.find("frequency")) block.frequency = frequency->number();
  block.instructions = read_instructions(fields.at("instructions"), machine);
  if (const auto edges = fields.find("edges")) block.edges = read_edges(*edges, block.instructions);
  if (const auto partial = fields.find("partial")) block.partial = read_partial(*partial);
  if (const auto nodes = fields.find("nodes")) block.nodes = read_tree_nodes(*nodes);
  return block;
}

std::string block_to_json(const Block& block, const Machine& machine) {
  const bool in_full = has_class_defaults(machine);
  JsonLine line;
  line.add("name", block.name).add("group", block.group).add("frequency", block.frequency);
  line.add_json("instructions", json_array(block.instructions, [&](const Instruction& instruction) {
                  return instruction_to_json(instruction, !block.nodes.empty(), in_full);
                }));
  line.add_json("edges", json_array(block.edges, [](const Edge& edge) {
                  return fmt::format("[{},{},{}]", edge.from, edge.to, edge.latency);
                }));
  if (block.partial.from != 1 || !block.partial.cycles.empty()) {
    line.add_json("partial", partial_to_json(block.partial));
  }
  if (!block.nodes.empty()) line.add_json("nodes", json_array(block.nodes, tree_node_to_json));
  return line.finish();
}

}  // namespace supersched
