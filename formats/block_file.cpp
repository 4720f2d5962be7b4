#include "formats/block_file.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "formats/block_json.hpp"
#include "formats/dot/block_dot.hpp"
#include "formats/dot/dot_parser.hpp"
#include "formats/json_line.hpp"
#include "formats/record_reader.hpp"
#include "models/validation.hpp"

namespace supersched {
namespace {

/// A name that comes first, as most do, can be read even if what follows is broken.
std::optional<std::string> leading_name(std::string_view text) {
  constexpr std::size_t kLongestHead = 4096;
  const std::string_view head = text.substr(0, kLongestHead);
  const std::size_t end = head.find("\",");
  if (end == std::string_view::npos) return {};
  const JsonDocument document(std::string(head.substr(0, end + 1)) + '}');
  const std::optional<Json> name = document.root().find("name");
  return name ? std::optional<std::string>(name->text()) : std::nullopt;
}

std::optional<std::string> stated_name(const Record& record) {
  try {
    if (record.format == Format::kDot) {
      std::string name = dot_graph_name(record.text);
      return name.empty() ? std::nullopt : std::optional(std::move(name));
    }
    if (std::optional<std::string> name = leading_name(record.text)) return name;
  } catch (const InputError&) {  // Its first string is not a field of the block itself.
  }
  try {
    const JsonDocument document(record);
    if (const auto name = document.root().find("name")) return std::string(name->text());
  } catch (const std::exception&) {  // The fault is reported by whoever parses the record.
  }
  return {};
}

}  // namespace

Block parse_stated_block(const Record& record) {
  if (record.format == Format::kDot) return block_from_dot(record);
  return block_from_json(JsonDocument(record).root(), record);
}

bool has_class_defaults(const Machine& machine) {
  return std::ranges::any_of(machine.classes, [](const InstructionClass& known) {
    return known.latency || known.occupancy;
  });
}

Block completed(Block block, const Machine& machine) {
  if (std::isnan(block.frequency)) block.frequency = 1;
  const bool look_up = has_class_defaults(machine);
  const InstructionClass plain;
  for (Index i = 0; i < count_of(block.instructions); ++i) {
    Instruction& instruction = block.instructions[i];
    const InstructionClass* const known = within("instruction", i, [&] {
      return look_up && !instruction.marker ? &machine.class_named(instruction.class_name) : &plain;
    });
    if (instruction.latency == kUnstated) instruction.latency = known->latency.value_or(1);
    if (instruction.occupancy == kUnstated) instruction.occupancy = known->occupancy.value_or(1);
  }
  for (Edge& edge : block.edges) {
    if (edge.latency != kUnstated) continue;
    const bool has_source = edge.from >= 0 && edge.from < count_of(block.instructions);
    edge.latency = has_source ? block.instructions[edge.from].latency : 0;
  }
  validate(block);
  return block;
}

Block parse_block(const Record& record, const Machine& machine) {
  return completed(parse_stated_block(record), machine);
}

std::string convert_block(const Record& record, Format format) {
  const Block block = parse_stated_block(record);
  completed(block, {});  // The copy is only validated, so that a machine's defaults still apply.
  if (format == Format::kDot) return block_to_dot(block);
  if (record.format == Format::kDot) return stated_block_to_json(block);
  // The fields are copied as they are, to keep `meta`.
  const JsonDocument document(record);
  JsonLine line;
  line.add("name", block.name).add("group", block.group);
  for (const Json field : document.root().fields()) {
    if (field.name() != "name" && field.name() != "group")
      line.add_json(field.name(), field.minified());
  }
  return line.finish();
}

std::string record_name(const Record& record) {
  return stated_name(record).value_or(record.default_name());
}

std::string describe_fault(const Record& record, std::string_view cause, std::string_view noun) {
  constexpr std::size_t kLongestCause = 4000;  // It may quote a name of any length.
  cause = cause.substr(0, kLongestCause);
  if (record.format == Format::kUnreadable) return fmt::format("{}: {}", record.place(), cause);
  return fmt::format("{}: {} {}: {}", record.place(), noun, quoted_excerpt(record_name(record)),
                     cause);
}

Block parse_block_or_describe(const Record& record, const Machine& machine) {
  try {
    return parse_block(record, machine);
  } catch (const InputError& error) {
    throw InputError(describe_fault(record, error.what()));
  }
}

std::vector<Block> read_blocks(std::span<const std::string> paths, const Machine& machine) {
  std::vector<Block> blocks;
  for (RecordReader reader(paths); const std::optional<Record> record = reader.next();) {
    blocks.push_back(parse_block_or_describe(*record, machine));
  }
  return blocks;
}

}  // namespace supersched
