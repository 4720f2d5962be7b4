#include "formats/block_json.hpp"

#include <cmath>

#include <fmt/format.h>

#include "formats/block_file.hpp"
#include "formats/instruction_fields.hpp"
#include "formats/json_line.hpp"
#include "models/limits.hpp"

namespace supersched {
namespace {

void read_instruction(Json object, Instruction& instruction) {
  static constexpr auto kNames = instruction_field_names("meta");
  FieldNames names(kNames);
  for (const Json field : object.fields()) {
    const std::size_t which = names.admit(field);
    if (which < kInstructionFields.size() && !field.is_null())
      read_field(instruction, kInstructionFields[which], field);
  }
  if (instruction.class_name.empty() && !instruction.marker)
    throw InputError("field \"class\" is missing");
}

/// Too many items are refused before they are built, which takes many times the memory of the text.
JsonRange<false> items_up_to(Json array, std::size_t most) {
  const JsonRange<false> items = array.items();
  if (items.size() <= most) return items;
  throw InputError(
      fmt::format("the number of {} is {}, but the limit is {}", array.name(), items.size(), most));
}

/// Reads each item into a copy of `blank`. A message calls it by `noun` and its number.
template <class T, class Read>
std::vector<T> read_items(Json array, std::size_t most, std::string_view noun, const T& blank,
                          Read read) {
  const JsonRange<false> items = items_up_to(array, most);
  std::vector<T> all;
  all.reserve(items.size());
  for (const Json item : items)
    within(noun, all.size(), [&] { read(item, all.emplace_back(blank)); });
  return all;
}

void read_edge(Json array, Edge& edge) {
  const JsonRange<false> items = array.items();
  if (items.size() < 2 || items.size() > 4) {
    throw InputError("it must be [from, to], [from, to, latency] or [from, to, least, most]");
  }
  auto item = items.begin();
  edge.from = (*item).integer();
  edge.to = (*++item).integer();
  for (Cycle* const delay : {&edge.latency, &edge.most}) {
    if (++item == items.end()) return;
    if (!(*item).is_null()) *delay = (*item).integer();
  }
}

std::string edge_to_json(const Edge& edge) {
  if (edge.most != kNever) {
    return fmt::format("[{},{},{},{}]", edge.from, edge.to,
                       edge.latency == kUnstated ? "null" : std::to_string(edge.latency),
                       edge.most);
  }
  if (edge.latency == kUnstated) return fmt::format("[{},{}]", edge.from, edge.to);
  return fmt::format("[{},{},{}]", edge.from, edge.to, edge.latency);
}

void read_value(Json object, Value& value) {
  const JsonObject fields(object, {"file", "def", "uses", "live_out", "meta"});
  value.file = fields.at("file").text();
  if (const auto def = fields.find("def")) value.def = def->integer();
  if (const auto uses = fields.find("uses")) value.uses = uses->integers();
  value.live_out = fields.flag("live_out");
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

void refuse_other_records(Json root) {
  if (root.find("blocks")) throw InputError("this is a function; `regions` forms its blocks");
  if (root.find("issue_width")) throw InputError("this is a machine, not a block");
  if (root.find("index")) throw InputError("this is a result, not a block");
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

/// Instructions' fields are left out where they are as in `implied`.
std::string write_block(const Block& block, const Instruction& implied) {
  JsonLine line;
  line.add("name", block.name).add("group", block.group);
  if (!std::isnan(block.frequency)) line.add("frequency", block.frequency);
  line.add_json("instructions", json_array(block.instructions, [&](const Instruction& instruction) {
                  JsonLine object;
                  write_fields(
                      block, instruction, implied,
                      [&](std::string_view name, const auto& value) { object.add(name, value); });
                  return object.finish();
                }));
  line.add_json("edges", json_array(block.edges, edge_to_json));
  if (!block.values.empty()) line.add_json("values", values_to_json(block.values));
  if (block.partial.from != 1 || !block.partial.cycles.empty()) {
    line.add_json("partial", partial_to_json(block.partial));
  }
  if (!block.nodes.empty()) line.add_json("nodes", tree_nodes_to_json(block.nodes));
  return line.finish();
}

}  // namespace

std::vector<TreeNode> tree_nodes_from_json(Json array) {
  return read_items(array, limits::kExits, "node", TreeNode{}, [](Json item, TreeNode& node) {
    const JsonObject fields(item, {"parent", "end"});
    node.end = fields.at("end").integer();
    if (const auto parent = fields.find("parent")) node.parent = parent->integer();
  });
}

std::string tree_nodes_to_json(const std::vector<TreeNode>& nodes) {
  return json_array(nodes, [](const TreeNode& node) {
    return JsonLine()
        .add_json("parent", node.parent ? std::to_string(*node.parent) : "null")
        .add("end", node.end)
        .finish();
  });
}

std::vector<Value> values_from_json(Json array) {
  return read_items(array, limits::kValues, "value", Value{}, read_value);
}

std::string values_to_json(const std::vector<Value>& values) {
  return json_array(values, [](const Value& value) {
    JsonLine line;
    line.add("file", value.file);
    if (value.def) line.add("def", *value.def);
    if (!value.uses.empty()) line.add("uses", value.uses);
    return line.add_flag("live_out", value.live_out).finish();
  });
}

Block block_heading_from_json(Json root, const Record& record) {
  if (!root.find("instructions")) refuse_other_records(root);
  const JsonObject fields(root, {"name", "group", "frequency", "instructions", "edges", "partial",
                                 "nodes", "values", "meta", "$schema"});
  const std::optional<Json> name = fields.find("name");
  const std::optional<Json> group = fields.find("group");
  Block block = blank_block();
  block.name = name ? std::string(name->text()) : record.default_name();
  block.group = group ? group->text() : record.default_group();
  if (const auto frequency = fields.find("frequency")) block.frequency = frequency->number();
  return block;
}

Block block_from_json(Json root, const Record& record) {
  Block block = block_heading_from_json(root, record);
  block.instructions = read_items(root.at("instructions"), limits::kInstructions, "instruction",
                                  blank_instruction(), read_instruction);
  if (const auto edges = root.find("edges"))
    block.edges = read_items(*edges, limits::kEdges, "edge", Edge{}, read_edge);
  if (const auto partial = root.find("partial")) block.partial = read_partial(*partial);
  if (const auto nodes = root.find("nodes")) block.nodes = tree_nodes_from_json(*nodes);
  if (const auto values = root.find("values")) block.values = values_from_json(*values);
  return block;
}

std::string stated_block_to_json(const Block& block) {
  return write_block(block, blank_instruction());
}

std::string block_to_json(const Block& block, const Machine& machine) {
  return write_block(block, has_class_defaults(machine) ? blank_instruction() : Instruction{});
}

}  // namespace supersched
