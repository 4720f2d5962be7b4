#include "formats/machine_file.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "formats/builtin_machines.hpp"
#include "formats/input_file.hpp"
#include "formats/json.hpp"
#include "formats/json_line.hpp"
#include "formats/record_reader.hpp"
#include "models/limits.hpp"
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

/// A pipeline's group is a unit that stands for several others.
Unit read_group(Json entry, std::span<const Unit> units) {
  Unit group{.name = std::string(entry.name())};
  if (std::ranges::count(units, group.name, &Unit::name) > 0) {
    throw InputError(fmt::format("{} is defined twice", quoted_excerpt(group.name)));
  }
  std::int64_t count = 0;
  for (const Json name : entry.items()) {
    count += units[group.members.emplace_back(unit_named(units, name.text()))].count;
  }
  if (group.members.empty()) entry.refuse("a list of units");
  group.count = static_cast<int>(std::clamp<std::int64_t>(count, 1, limits::kUnitCount));
  return group;
}

std::vector<UnitUse> read_uses(Json object, std::span<const Unit> units) {
  std::vector<UnitUse> uses;
  for (const Json use : object.fields())
    uses.push_back({unit_named(units, use.name()), use.integer()});
  return uses;
}

std::vector<UnitOption> read_options(Json array, std::span<const Unit> units) {
  std::vector<UnitOption> options;
  for (const Json item : array.items())
    options.push_back(within("option", options.size(), [&] { return read_uses(item, units); }));
  if (options.empty()) array.refuse("a list of one or more options");
  return options;
}

PipelineNeeds read_needs(Json entry, std::span<const Unit> units) {
  const JsonObject fields(
      entry, {"uses", "micro_ops", "begins_group", "ends_group", "out_of_order", "latency"});
  PipelineNeeds needs{.begins_group = fields.flag("begins_group"),
                      .ends_group = fields.flag("ends_group"),
                      .out_of_order = fields.flag("out_of_order")};
  needs.uses = read_uses(fields.at("uses"), units);
  std::ranges::sort(needs.uses, {}, &UnitUse::unit);  // Groups are numbered last.
  if (const auto micro_ops = fields.find("micro_ops")) needs.micro_ops = micro_ops->integer();
  return needs;
}

InstructionClass read_class(Json entry, const Machine& machine) {
  InstructionClass known{.name = std::string(entry.name())};
  if (machine.in_order) {
    known.needs = read_needs(entry, machine.units);
    if (!known.needs.uses.empty()) known.unit = known.needs.uses.front().unit;
  } else if (!entry.is_object()) {
    known.unit = unit_named(machine.units, entry.text());
  } else if (const JsonObject fields(entry, {"unit", "options", "latency", "occupancy"});
             const auto options = fields.find("options")) {
    if (fields.find("unit")) throw InputError("it has both a unit and options");
    known.options = read_options(*options, machine.units);
    if (!known.options.front().empty()) known.unit = known.options.front().front().unit;
  } else {
    known.unit = unit_named(machine.units, fields.at("unit").text());
  }
  if (!entry.is_object()) return known;
  if (const auto latency = entry.find("latency")) known.latency = latency->integer();
  if (const auto occupancy = entry.find("occupancy")) known.occupancy = occupancy->integer();
  return known;
}

std::vector<KindLatency> read_kind_latencies(Json object) {
  std::vector<KindLatency> latencies;
  for (const Json entry :
       JsonObject(object, {"load", "store", "call", "div", "fmul", "fdiv", "default"}).fields()) {
    latencies.push_back({std::string(entry.name()), entry.integer()});
  }
  return latencies;
}

std::string class_to_json(const InstructionClass& known, const Machine& machine) {
  const PipelineNeeds& needs = known.needs;
  JsonLine line;
  const auto uses_to_json = [&](const std::vector<UnitUse>& uses) {
    return json_object(
        uses, [&](const UnitUse& use) { return machine.units[use.unit].name; },
        [](const UnitUse& use) { return std::to_string(use.cycles); });
  };
  if (machine.in_order) {
    line.add_json("uses", uses_to_json(needs.uses));
  } else if (!known.options.empty()) {
    line.add_json("options", json_array(known.options, uses_to_json));
  } else if (known.latency || known.occupancy) {
    line.add("unit", machine.units[known.unit].name);
  } else {
    return json_string(machine.units[known.unit].name);
  }
  if (known.latency) line.add("latency", *known.latency);
  if (known.occupancy) line.add("occupancy", *known.occupancy);
  if (needs.micro_ops != 1) line.add("micro_ops", needs.micro_ops);
  line.add_flag("begins_group", needs.begins_group).add_flag("ends_group", needs.ends_group);
  return line.add_flag("out_of_order", needs.out_of_order).finish();
}

void add_units(JsonLine& line, const std::vector<Unit>& all) {
  std::vector<Unit> units;
  std::vector<Unit> groups;
  for (const Unit& unit : all) (unit.members.empty() ? units : groups).push_back(unit);
  line.add_json("units", json_object(units, &Unit::name,
                                     [](const Unit& unit) { return std::to_string(unit.count); }));
  if (groups.empty()) return;
  line.add_json("groups", json_object(groups, &Unit::name, [&](const Unit& group) {
                  return json_array(group.members,
                                    [&](Index member) { return json_string(all[member].name); });
                }));
}

}  // namespace

std::vector<RegisterCount> registers_from_json(Json object) {
  std::vector<RegisterCount> counts;
  for (const Json entry : named_entries(object)) {
    if (!entry.is_null()) counts.push_back({std::string(entry.name()), entry.integer()});
  }
  return counts;
}

std::string registers_to_json(const std::vector<RegisterCount>& counts) {
  return json_object(counts, &RegisterCount::file,
                     [](const RegisterCount& each) { return std::to_string(each.count); });
}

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
  const JsonObject fields =
      root.flag("in_order")
          ? JsonObject(root,
                       {"name", "in_order", "issue_width", "units", "groups", "classes",
                        "ignore_occupancy", "ignore_serializing", "registers", "meta", "$schema"})
          : JsonObject(root, {"name", "issue_width", "units", "classes", "ignore_occupancy",
                              "ignore_serializing", "latencies", "speculate_loads", "in_order",
                              "registers", "meta", "$schema"});
  Machine machine{.issue_width = fields.at("issue_width").integer(),
                  .ignore_occupancy = fields.flag("ignore_occupancy"),
                  .ignore_serializing = fields.flag("ignore_serializing"),
                  .speculate_loads = fields.flag("speculate_loads"),
                  .in_order = fields.flag("in_order")};
  for (const Json entry : named_entries(fields.at("units"))) {
    machine.units.push_back({std::string(entry.name()), entry.integer()});
  }
  if (const auto groups = fields.find("groups")) {
    for (const Json entry : named_entries(*groups))
      machine.units.push_back(read_group(entry, machine.units));
  }
  for (const Json entry : named_entries(fields.at("classes"))) {
    machine.classes.push_back(
        within("class", entry.name(), [&] { return read_class(entry, machine); }));
  }
  if (const auto latencies = fields.find("latencies"))
    machine.latencies = read_kind_latencies(*latencies);
  if (const auto registers = fields.find("registers"))
    machine.registers = registers_from_json(*registers);
  if (const auto name = fields.find("name")) machine.name = name->text();
  if (machine.name.empty()) machine.name = record.default_group();
  validate(machine);
  return machine;
}

// Saved results hold a checksum of this text, so the order of its fields must not change.
std::string machine_to_json(const Machine& machine) {
  JsonLine line;
  const auto add_ignored_rules = [&] {
    line.add_flag("ignore_occupancy", machine.ignore_occupancy);
    line.add_flag("ignore_serializing", machine.ignore_serializing);
  };
  line.add("name", machine.name).add_flag("in_order", machine.in_order);
  line.add("issue_width", machine.issue_width);
  if (machine.in_order) add_ignored_rules();
  add_units(line, machine.units);
  line.add_json("classes",
                json_object(machine.classes, &InstructionClass::name,
                            [&](const auto& known) { return class_to_json(known, machine); }));
  if (machine.in_order) return line.finish();
  add_ignored_rules();
  line.add_flag("speculate_loads", machine.speculate_loads);
  if (!machine.latencies.empty()) {
    line.add_json("latencies",
                  json_object(machine.latencies, &KindLatency::kind,
                              [](const auto& kind) { return std::to_string(kind.latency); }));
  }
  if (!machine.registers.empty()) line.add_json("registers", registers_to_json(machine.registers));
  return line.finish();
}

}  // namespace supersched
