#include "compiler/assembly/llvm/cpu_model.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace supersched::assembly {
namespace {

/// Drops what all names begin with, such as "CortexA55Unit".
void shorten_names(std::vector<Unit>& units) {
  if (units.size() < 2) return;
  std::string_view common = units.front().name;
  for (const Unit& unit : units) {
    common = {common.begin(), std::ranges::mismatch(common, unit.name).in1};
  }
  const std::size_t length = common.size();
  for (Unit& unit : units) unit.name.erase(0, length);
}

/// Adds the plain units and then the groups, and gives the unit for each of LLVM's resources.
std::vector<Index> add_units(Machine& machine, const llvm::MCSchedModel& model) {
  std::vector<Index> unit_of(model.getNumProcResourceKinds());
  for (const bool groups : {false, true}) {
    for (unsigned r = 1; r < model.getNumProcResourceKinds(); ++r) {
      const llvm::MCProcResourceDesc& resource = *model.getProcResource(r);
      if ((resource.SubUnitsIdxBegin != nullptr) != groups) continue;
      unit_of[r] = count_of(machine.units);
      Unit& unit =
          machine.units.emplace_back(Unit{resource.Name, static_cast<int>(resource.NumUnits)});
      if (!groups) continue;
      for (const unsigned member : std::span(resource.SubUnitsIdxBegin, resource.NumUnits)) {
        unit.members.push_back(unit_of[member]);
      }
      std::ranges::sort(unit.members, std::greater{});  // MCA tries the last defined first.
      unit.members.erase(std::ranges::unique(unit.members).begin(), unit.members.end());
    }
  }
  shorten_names(machine.units);
  return unit_of;
}

PipelineNeeds needs_of(const llvm::MCSchedClassDesc& known, const llvm::MCSubtargetInfo& subtarget,
                       const Machine& machine, std::span<const Index> unit_of) {
  std::vector<Cycle> cycles(machine.units.size());
  for (const llvm::MCWriteProcResEntry& entry :
       std::span(subtarget.getWriteProcResBegin(&known), known.NumWriteProcResEntries)) {
    cycles[unit_of[entry.ProcResourceIdx]] = entry.ReleaseAtCycle;
  }
  PipelineNeeds needs{
      {}, known.NumMicroOps, known.BeginGroup != 0, known.EndGroup != 0, known.RetireOOO != 0};
  for (Index unit = 0; unit < count_of(cycles); ++unit) {
    // LLVM's tables count a member's cycles for its group too.
    for (const Index member : machine.units[unit].members) cycles[unit] -= cycles[member];
    if (cycles[unit] > 0) needs.uses.push_back({unit, cycles[unit]});
  }
  return needs;
}

/// Such as "Ld*2/3uops/begin".
std::string name_of(const PipelineNeeds& needs, const Machine& machine) {
  std::string name;
  for (const UnitUse& use : needs.uses) {
    name += (name.empty() ? "" : "+") + machine.units[use.unit].name;
    if (use.cycles > 1) name += '*' + std::to_string(use.cycles);
  }
  if (name.empty()) name = "slot";
  if (needs.micro_ops > 1) name += '/' + std::to_string(needs.micro_ops) + "uops";
  if (needs.begins_group) name += "/begin";
  if (needs.ends_group) name += "/end";
  if (needs.out_of_order) name += "/ooo";
  return name;
}

}  // namespace

CpuModel::CpuModel(const llvm::MCSubtargetInfo& subtarget) {
  const llvm::MCSchedModel& model = subtarget.getSchedModel();
  machine = {.name = subtarget.getCPU().str(),
             .issue_width = static_cast<int>(model.IssueWidth),
             .in_order = true};
  const std::vector<Index> unit_of = add_units(machine, model);
  std::map<std::string, Index> named;
  classes.assign(model.NumSchedClasses, kNoClass);
  for (unsigned c = 1; c < model.NumSchedClasses; ++c) {
    const llvm::MCSchedClassDesc& known = *model.getSchedClassDesc(c);
    if (!known.isValid() || known.isVariant() || known.NumMicroOps == 0) continue;
    PipelineNeeds needs = needs_of(known, subtarget, machine, unit_of);
    const auto [entry, is_new] = named.emplace(name_of(needs, machine), count_of(machine.classes));
    classes[c] = entry->second;
    if (!is_new) continue;
    const Index unit = needs.uses.empty() ? 0 : needs.uses.front().unit;
    machine.classes.push_back({.name = entry->first, .unit = unit, .needs = std::move(needs)});
  }
}

}  // namespace supersched::assembly
