#include "compiler/assembly/corrections.hpp"

#include <boost/algorithm/string/trim_all.hpp>
#include <fnmatch.h>
#include <nlohmann/json.hpp>

#include "formats/machine_file.hpp"
#include "formats/record_reader.hpp"
#include "models/limits.hpp"

namespace supersched::assembly {
namespace {

using Document = nlohmann::ordered_json;

/// The fields that describe a class make one, which is named as the pattern.
Correction read_correction(Json entry, Document& machine) {
  const JsonObject fields(entry, {"match", "class", "latency", "uses", "micro_ops", "begins_group",
                                  "ends_group", "out_of_order"});
  Correction correction{boost::trim_all_copy(std::string(fields.at("match").text()))};
  if (const auto name = fields.find("class")) correction.class_name = name->text();
  if (const auto latency = fields.find("latency")) {
    correction.latency = latency->integer();
    if (correction.latency < 0 || correction.latency > limits::kLatency) {
      latency->refuse("from 0 to " + std::to_string(limits::kLatency));
    }
  }
  Document needs = Document::parse(entry.minified());
  for (const char* key : {"match", "class", "latency"}) needs.erase(key);
  if (needs.empty()) return correction;
  if (!correction.class_name.empty() || !needs.contains("uses")) {
    throw InputError("a class of its own needs \"uses\", and no \"class\"");
  }
  machine["classes"][correction.class_name = correction.pattern] = needs;
  return correction;
}

bool matches(const std::string& pattern, const Operation& it) {
  return ::fnmatch(pattern.c_str(), std::string(it.mnemonic()).c_str(), FNM_CASEFOLD) == 0 ||
         ::fnmatch(pattern.c_str(), it.instruction.op.c_str(), FNM_CASEFOLD) == 0;
}

void set_latency(Instruction& it, std::optional<Cycle> latency) {
  it.latency = latency.value_or(it.latency);
  if (it.first_write >= it.latency) it.first_write.reset();
}

}  // namespace

std::vector<Correction> read_corrections(const std::string& path, Machine& machine) {
  std::vector<Correction> corrections;
  read_only_record(path, [&](const Record& record) {
    const JsonDocument file(record);
    const auto entries = file.root().find("instructions");
    Document patch = Document::parse(file.root().minified());
    patch.erase("instructions");
    Document corrected = Document::parse(machine_to_json(machine));
    corrected.merge_patch(patch);
    if (entries) {
      for (const Json entry : entries->items()) {
        corrections.push_back(within("instruction", corrections.size(),
                                     [&] { return read_correction(entry, corrected); }));
      }
    }
    machine = parse_machine({.text = corrected.dump()});
    if (!machine.in_order) throw InputError("the machine must be in order");
    for (Correction& each : corrections) {
      if (!each.class_name.empty()) each.class_name = machine.class_named(each.class_name).name;
    }
  });
  return corrections;
}

std::set<std::string> apply_corrections(std::span<const Correction> corrections, Listing& listing) {
  std::set<std::string> unmatched;
  for (const Correction& each : corrections) unmatched.insert(each.pattern);
  for (Statement& statement : listing.statements) {
    for (Operation& it : statement.operations) {
      std::optional<Cycle> latency;
      for (const Correction& each : corrections) {
        if (!matches(each.pattern, it)) continue;
        unmatched.erase(each.pattern);
        if (!each.class_name.empty()) it.instruction.class_name = each.class_name;
        if (each.latency) latency = each.latency;
      }
      if (it.instruction.class_name.empty()) continue;
      const InstructionClass& known =
          listing.decoder->machine.class_named(it.instruction.class_name);
      set_latency(it.instruction, latency ? latency : known.latency);
      it.may_trap = it.may_trap || known.needs.out_of_order;
    }
  }
  return unmatched;
}

}  // namespace supersched::assembly
