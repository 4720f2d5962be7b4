#include "formats/pipeline_machine_file.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "models/limits.hpp"

namespace supersched {
namespace {

Index pipeline_unit_named(const Machine& machine, std::string_view name) {
  const auto found = std::ranges::find(machine.units, name, &Unit::name);
  if (found == machine.units.end()) throw InputError(fmt::format("there is no unit {:?}", name));
  return static_cast<Index>(found - machine.units.begin());
}

template <class Named>
Named& add_named(std::vector<Named>& all, std::string_view name) {
  if (std::ranges::count(all, name, &Named::name) > 0) {
    throw InputError(fmt::format("{:?} is defined twice", name));
  }
  return all.emplace_back(Named{std::string(name)});
}

void read_group(Machine& machine, Json field) {
  std::vector<Index> members;
  std::int64_t count = 0;
  for (const Json name : field.items()) {
    members.push_back(pipeline_unit_named(machine, name.text()));
    count += machine.units[members.back()].count;
  }
  if (members.empty()) field.refuse("a list of units");
  Unit& group = add_named(machine.units, field.name());
  group.count = static_cast<int>(std::clamp<std::int64_t>(count, 1, limits::kUnitCount));
  group.members = std::move(members);
}

void read_pipeline_class(Machine& machine, Json field) {
  const JsonObject fields(
      field, {"uses", "micro_ops", "begins_group", "ends_group", "out_of_order", "latency"});
  InstructionClass& known = add_named(machine.classes, field.name());
  PipelineNeeds& needs = known.needs;
  for (const Json use : fields.at("uses").fields()) {
    needs.uses.push_back({pipeline_unit_named(machine, use.name()), use.integer()});
  }
  std::ranges::sort(needs.uses, {}, &UnitUse::unit);  // Groups are numbered last.
  if (!needs.uses.empty()) known.unit = needs.uses.front().unit;
  if (const auto value = fields.find("latency")) known.latency = value->integer();
  if (const auto value = fields.find("micro_ops")) needs.micro_ops = value->integer();
  if (const auto value = fields.find("begins_group")) needs.begins_group = value->boolean();
  if (const auto value = fields.find("ends_group")) needs.ends_group = value->boolean();
  if (const auto value = fields.find("out_of_order")) needs.out_of_order = value->boolean();
}

nlohmann::ordered_json pipeline_class_json(const Machine& machine, const InstructionClass& known) {
  const PipelineNeeds& needs = known.needs;
  nlohmann::ordered_json json = {{"uses", nlohmann::ordered_json::object()}};
  for (const UnitUse& use : needs.uses) json["uses"][machine.units[use.unit].name] = use.cycles;
  if (known.latency) json["latency"] = *known.latency;
  if (needs.micro_ops != 1) json["micro_ops"] = needs.micro_ops;
  if (needs.begins_group) json["begins_group"] = true;
  if (needs.ends_group) json["ends_group"] = true;
  if (needs.out_of_order) json["out_of_order"] = true;
  return json;
}

}  // namespace

Machine parse_pipeline_machine(Json root) {
  const JsonObject fields(root, {"name", "in_order", "issue_width", "units", "groups", "classes",
                                 "ignore_occupancy", "ignore_serializing", "meta", "$schema"});
  Machine machine{.issue_width = fields.at("issue_width").integer(), .in_order = true};
  if (const auto value = fields.find("name")) machine.name = value->text();
  if (const auto value = fields.find("ignore_occupancy"))
    machine.ignore_occupancy = value->boolean();
  if (const auto value = fields.find("ignore_serializing")) {
    machine.ignore_serializing = value->boolean();
  }
  for (const Json unit : fields.at("units").fields()) {
    add_named(machine.units, unit.name()).count = unit.integer();
  }
  if (const auto groups = fields.find("groups")) {
    for (const Json group : groups->fields()) read_group(machine, group);
  }
  for (const Json known : fields.at("classes").fields()) {
    try {
      read_pipeline_class(machine, known);
    } catch (const InputError& error) {
      throw InputError(fmt::format("class {:?}: {}", known.name(), error.what()));
    }
  }
  return machine;
}

std::string pipeline_machine_to_json(const Machine& machine) {
  nlohmann::ordered_json json = {
      {"name", machine.name}, {"in_order", true}, {"issue_width", machine.issue_width}};
  if (machine.ignore_occupancy) json["ignore_occupancy"] = true;
  if (machine.ignore_serializing) json["ignore_serializing"] = true;
  for (const Unit& unit : machine.units) {
    if (unit.members.empty()) json["units"][unit.name] = unit.count;
    for (const Index member : unit.members) {
      json["groups"][unit.name].push_back(machine.units[member].name);
    }
  }
  for (const InstructionClass& known : machine.classes) {
    json["classes"][known.name] = pipeline_class_json(machine, known);
  }
  return json.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace supersched
