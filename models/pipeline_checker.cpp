#include "models/pipeline_checker.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "models/graph.hpp"

namespace supersched {
namespace {

using WideCycle = std::int64_t;  // The cycles are not trusted.

/// The turns of a group's members, which are named by their places in its list.
class Rota {
 public:
  explicit Rota(Index size) : size_(size) { start_round(); }

  template <class IsFree>
  Index pick(IsFree is_free) {
    while (std::ranges::none_of(due_, is_free)) start_round();
    due_.erase(due_.begin(), std::ranges::find_if(due_, is_free));
    return *due_.begin();
  }

  void note_full(Index member) {
    if (due_.empty() || member < *due_.begin()) {
      skipped_.insert(member);
    } else if (due_.erase(member); due_.empty()) {
      start_round();
    }
  }

 private:
  void start_round() {
    due_.clear();
    for (Index member = 0; member < size_; ++member) {
      if (skipped_.erase(member) == 0) due_.insert(member);
    }
  }

  Index size_;
  std::set<Index> due_;
  std::set<Index> skipped_;
};

class PipelineReplay {
 public:
  explicit PipelineReplay(const Machine& machine)
      : machine_(machine), held_until_(machine.units.size()) {
    for (const Unit& unit : machine.units) rotas_.emplace_back(count_of(unit.members));
  }

  /// What keeps the instruction from issuing next in this cycle, its operands aside; null if
  /// nothing does. Whatever is free in one cycle is free in all later ones.
  [[nodiscard]] const char* obstacle(const Instruction& instruction, WideCycle cycle) const {
    const PipelineNeeds& needs = machine_.class_named(instruction.class_name).needs;
    const int used = cycle == cycle_ ? slots_used_ : 0;
    const bool spills = needs.micro_ops > machine_.issue_width;
    if (cycle < cycle_ || (!spills && used + needs.micro_ops > machine_.issue_width)) {
      return "issue width";
    }
    if (needs.begins_group && cycle == cycle_ && group_begun_) return "issue group";
    for (const UnitUse& use : needs.uses) {
      if (free_units(use.unit, cycle) <= own_members(needs, use.unit)) return "unit";
    }
    const Cycle first_write = instruction.first_write.value_or(instruction.latency);
    return !needs.out_of_order && cycle + first_write < last_write_ ? "write-back" : nullptr;
  }

  void issue(const Instruction& instruction, WideCycle cycle) {
    const PipelineNeeds& needs = machine_.class_named(instruction.class_name).needs;
    for (const auto [unit, cycles] : needs.uses) {
      const std::vector<Index>& members = machine_.units[unit].members;
      const auto is_free = [&](Index m) { return free_units(members[m], cycle) > 0; };
      take(members.empty() ? unit : members[rotas_[unit].pick(is_free)], cycle, cycles);
    }
    slots_used_ = (cycle == cycle_ ? slots_used_ : 0) + needs.micro_ops;
    for (cycle_ = cycle; slots_used_ > machine_.issue_width; ++cycle_) {
      slots_used_ -= machine_.issue_width;
    }
    if (needs.ends_group) slots_used_ = machine_.issue_width;
    group_begun_ = cycle_ == cycle;
    if (!needs.out_of_order) last_write_ = cycle + instruction.latency;
  }

 private:
  [[nodiscard]] int free_of_kind(Index unit, WideCycle cycle) const {
    const auto held =
        std::ranges::count_if(held_until_[unit], [&](auto end) { return end > cycle; });
    return machine_.units[unit].count - static_cast<int>(held);
  }

  [[nodiscard]] int free_units(Index unit, WideCycle cycle) const {
    const std::vector<Index>& members = machine_.units[unit].members;
    int total = members.empty() ? free_of_kind(unit, cycle) : 0;
    for (const Index member : members) total += free_of_kind(member, cycle);
    return total;
  }

  /// How many of a group's members the instruction takes by name.
  [[nodiscard]] std::ptrdiff_t own_members(const PipelineNeeds& needs, Index group) const {
    return std::ranges::count_if(machine_.units[group].members, [&](Index member) {
      return std::ranges::count(needs.uses, member, &UnitUse::unit) > 0;
    });
  }

  void take(Index unit, WideCycle cycle, Cycle cycles) {
    std::erase_if(held_until_[unit], [&](WideCycle end) { return end <= cycle; });
    held_until_[unit].push_back(cycle + cycles);
    if (free_of_kind(unit, cycle) > 0) return;
    for (Index group = 0; group < count_of(machine_.units); ++group) {
      const std::vector<Index>& members = machine_.units[group].members;
      if (const auto found = std::ranges::find(members, unit); found != members.end()) {
        rotas_[group].note_full(static_cast<Index>(found - members.begin()));
      }
    }
  }

  const Machine& machine_;
  std::vector<std::vector<WideCycle>> held_until_;
  std::vector<Rota> rotas_;
  WideCycle cycle_ = 1;
  int slots_used_ = 0;
  bool group_begun_ = false;
  WideCycle last_write_ = 0;
};

std::optional<std::string> sequence_fault(const Block& block, std::span<const Index> issued) {
  std::vector<Index> pins = block.partial.order;
  const Schedule& pinned = block.partial.cycles;
  if (pins.empty()) {
    for (Index i = 0; i < count_of(pinned); ++i) {
      if (pinned[i] != kUnscheduled) pins.push_back(i);
    }
    std::ranges::stable_sort(pins, {}, [&](Index i) { return pinned[i]; });
  }
  if (std::ranges::mismatch(pins, issued).in1 != pins.end()) {
    return "pin: the pinned instructions must come first, in their order";
  }
  for (Index k = 0; k < count_of(issued); ++k) {
    const Index i = issued[k];
    if (block.instructions[i].joined && (k == 0 || issued[k - 1] != i - 1)) {
      return fmt::format("join: instruction {} must come directly after {}", i, i - 1);
    }
  }
  return {};
}

}  // namespace

std::optional<std::string> pipeline_fault(const Block& block, const Machine& machine,
                                          std::span<const Cycle> cycles,
                                          std::span<const Index> order) {
  std::vector<WideCycle> operands(cycles.size(), 1);
  for (const Edge& edge : edges_with_implied(block, exits_of(block))) {
    operands[edge.to] = std::max(operands[edge.to], WideCycle{cycles[edge.from]} + edge.latency);
  }
  PipelineReplay replay(machine);
  std::vector<Index> issued;
  for (const Index i : order) {
    const Instruction& instruction = block.instructions[i];
    if (cycles[i] < 1) return fmt::format("start: instruction {} comes before cycle 1", i);
    if (cycles[i] > operands[i] &&
        (instruction.marker || replay.obstacle(instruction, cycles[i] - 1) == nullptr)) {
      return fmt::format("in order: nothing holds instruction {} back until cycle {}", i,
                         cycles[i]);
    }
    if (instruction.marker) continue;
    if (const char* rule = replay.obstacle(instruction, cycles[i])) {
      return fmt::format("{}: instruction {} cannot issue in cycle {}", rule, i, cycles[i]);
    }
    replay.issue(instruction, cycles[i]);
    issued.push_back(i);
  }
  return sequence_fault(block, issued);
}

}  // namespace supersched
