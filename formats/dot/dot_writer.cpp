#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "formats/dot/block_dot.hpp"
#include "formats/dot/dot_attributes.hpp"

namespace supersched {
namespace {

std::string dot_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

std::string dot_attribute(std::string_view name, Json value) {
  std::string text = value.is_text() ? std::string(value.text()) : value.minified();
  const bool bare = !value.is_text() && text.find_first_of("[e") == std::string::npos;
  return fmt::format("{}={}", name == "node" ? "\"node\"" : name, bare ? text : dot_string(text));
}

std::vector<std::string> dot_fields(Json object, std::span<const DotAttribute> attributes) {
  std::vector<std::string> fields;
  for (const DotAttribute& attribute : attributes) {
    const std::optional<Json> value = object.find(attribute.name);
    if (value && attribute.name != "name") fields.push_back(dot_attribute(attribute.name, *value));
  }
  return fields;
}

std::string dot_node(std::size_t index, Json instruction, std::optional<Json> pin) {
  std::vector<std::string> fields = dot_fields(instruction, kDotNodeAttributes);
  if (pin && !pin->is_null()) fields.push_back(dot_attribute("cycle", *pin));
  std::optional<Json> shown = instruction.find("op");
  if (!shown) shown = instruction.find("class");
  const std::string label = fmt::format("{} {}", index, shown ? shown->text() : "end");
  return fmt::format("  {} [{}, label={}];\n", index, fmt::join(fields, ", "), dot_string(label));
}

std::string dot_edge(Json edge) {
  const JsonRange<false> items = edge.items();
  auto item = items.begin();
  const std::int32_t from = (*item).integer();
  const std::string ends = fmt::format("  {} -> {}", from, (*++item).integer());
  if (++item == items.end() || (*item).is_null()) return ends + ";\n";
  return fmt::format("{0} [latency={1}, label={1}];\n", ends, (*item).integer());
}

}  // namespace

std::string json_to_dot(Json block) {
  std::vector<std::string> fields = dot_fields(block, kDotGraphAttributes);
  std::vector<Json> pins;
  if (const auto partial = block.find("partial")) {
    std::ranges::move(dot_fields(*partial, kDotGraphAttributes), std::back_inserter(fields));
    if (const auto cycles = partial->find("cycles")) {
      for (const Json pin : cycles->items()) pins.push_back(pin);
    }
  }
  std::string text = fmt::format("digraph {} {{\n", dot_string(block.find("name").value().text()));
  for (const std::string& field : fields) text += fmt::format("  {};\n", field);
  std::size_t index = 0;
  for (const Json instruction : block.find("instructions").value().items()) {
    text += dot_node(index, instruction, pins.empty() ? std::nullopt : std::optional(pins[index]));
    ++index;
  }
  if (const auto edges = block.find("edges")) {
    for (const Json edge : edges->items()) text += dot_edge(edge);
  }
  return text + '}';
}

}  // namespace supersched
