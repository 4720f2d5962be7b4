#include "formats/machine_file.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "formats/builtin_machines.hpp"
#include "formats/input_file.hpp"
#include "formats/json.hpp"
#include "formats/json_line.hpp"
#include "formats/pipeline_machine_file.hpp"
#include "formats/record_reader.hpp"
#include "models/validation.hpp"

namespace supersched {
namespace {

template <class Range, class Name>
std::string names_among(const Range& range, Name name) {
  std::vector<std::string_view> names;
  for (const auto& item : range) names.emplace_back(item.*name);
  return fmt::to_string(fmt::join(names, ", "));
}

/// The fields of an object whose keys are the user's own names.
JsonRange<true> named_entries(Json object) {
  constexpr std::size_t kMostEntries = 10'000;
  const JsonRange<true> entries = object.fields();
  if (entries.size() > kMostEntries) {
    throw InputError(fmt::format("{:?} has {} entries, but the limit is {}", object.name(),
                                 entries.size(), kMostEntries));
  }
  std::vector<std::string_view> keys;
  for (const Json entry : entries) keys.push_back(entry.name());
  std::ranges::sort(keys);
  if (const auto twice = std::ranges::adjacent_find(keys); twice != keys.end()) {
    throw InputError(fmt::format("{:?} has {} twice", object.name(), quoted_excerpt(*twice)));
  }
  return entries;
}

Index unit_named(std::span<const Unit> units, std::string_view name) {
  const auto found = std::ranges::find(units, name, &Unit::name);
  if (found != units.end()) return static_cast<Index>(found - units.begin());
  throw InputError(fmt::format("unknown unit {}; the units are {}", quoted_excerpt(name),
                               names_among(units, &Unit::name)));
}

InstructionClass read_class(Json entry, std::span<const Unit> units) {
  InstructionClass known{.name = std::string(entry.name())};
  try {
    if (entry.is_object()) {
      const JsonObject fields(entry, {"unit", "latency", "occupancy"});
      known.unit = unit_named(units, fields.at("unit").text());
      if (const auto latency = fields.find("latency")) known.latency = latency->integer();
      if (const auto occupancy = fields.find("occupancy")) known.occupancy = occupancy->integer();
    } else {
      known.unit = unit_named(units, entry.text());
    }
  } catch (const InputError& error) {
    throw InputError(fmt::format("class {}: {}", quoted_excerpt(known.name), error.what()));
  }
  return known;
}

Machine parse_plain_machine(Json root) {
  const JsonObject fields(
      root, {"name", "issue_width", "units", "classes", "ignore_occupancy", "ignore_serializing",
             "latencies", "speculate_loads", "in_order", "meta", "$schema"});
  const auto flag = [&](std::string_view key) {
    const std::optional<Json> field = fields.find(key);
    return field && field->boolean();
  };
  Machine machine;
  if (const auto name = fields.find("name")) machine.name = name->text();
  machine.issue_width = fields.at("issue_width").integer();
  for (const Json entry : named_entries(fields.at("units"))) {
    machine.units.push_back({std::string(entry.name()), entry.integer()});
  }
  for (const Json entry : named_entries(fields.at("classes"))) {
    machine.classes.push_back(read_class(entry, machine.units));
  }
  machine.ignore_occupancy = flag("ignore_occupancy");
  machine.ignore_serializing = flag("ignore_serializing");
  machine.speculate_loads = flag("speculate_loads");
  if (const auto latencies = fields.find("latencies")) {
    static constexpr std::array<std::string_view, 7> kKinds{"load", "store", "call",   "div",
                                                            "fmul", "fdiv",  "default"};
    FieldNames kinds(kKinds);
    for (const Json entry : latencies->fields()) {
      kinds.admit(entry);
      machine.latencies.push_back({std::string(entry.name()), entry.integer()});
    }
  }
  return machine;
}

std::string class_to_json(const InstructionClass& known, const std::string& unit) {
  if (!known.latency && !known.occupancy) return json_string(unit);
  JsonLine line;
  line.add("unit", unit);
  if (known.latency) line.add("latency", *known.latency);
  if (known.occupancy) line.add("occupancy", *known.occupancy);
  return line.finish();
}

}  // namespace

Machine load_machine(const std::string& name_or_path) {
  if (const Machine* builtin = find_builtin_machine(name_or_path)) return *builtin;
  if (std::error_code error;
      name_or_path != kStandardInput && !std::filesystem::exists(name_or_path, error)) {
    throw InputError(fmt::format("machine {} is no file, and not one of those built in: {}",
                                 quoted_excerpt(name_or_path),
                                 names_among(builtin_machines(), &Machine::name)));
  }
  Machine machine;
  read_only_record(name_or_path, [&](const Record& record) { machine = parse_machine(record); });
  return machine;
}

Machine parse_machine(const Record& record) {
  const JsonDocument document(record);
  const Json root = document.root();
  const std::optional<Json> in_order = root.find("in_order");
  Machine machine =
      in_order && in_order->boolean() ? parse_pipeline_machine(root) : parse_plain_machine(root);
  if (machine.name.empty()) machine.name = record.default_group();
  validate(machine);
  return machine;
}

std::string machine_to_json(const Machine& machine) {
  if (machine.in_order) return pipeline_machine_to_json(machine);
  JsonLine line;
  line.add("name", machine.name).add("issue_width", machine.issue_width);
  line.add_json("units", json_object(machine.units, &Unit::name,
                                     [](const Unit& unit) { return std::to_string(unit.count); }));
  line.add_json("classes",
                json_object(machine.classes, &InstructionClass::name, [&](const auto& known) {
                  return class_to_json(known, machine.units[known.unit].name);
                }));
  if (machine.ignore_occupancy) line.add("ignore_occupancy", true);
  if (machine.ignore_serializing) line.add("ignore_serializing", true);
  if (machine.speculate_loads) line.add("speculate_loads", true);
  if (!machine.latencies.empty()) {
    line.add_json("latencies",
                  json_object(machine.latencies, &KindLatency::kind,
                              [](const auto& kind) { return std::to_string(kind.latency); }));
  }
  return line.finish();
}

}  // namespace supersched
