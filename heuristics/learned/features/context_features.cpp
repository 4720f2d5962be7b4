// The features that all instructions on a ready list share: tables A.1 and A.2 of the thesis.
#include <algorithm>
#include <ranges>

#include "heuristics/learned/features/definitions.hpp"
#include "heuristics/learned/spread.hpp"

namespace supersched {
namespace {

/// Nothing is ever taken in this cycle.
constexpr Cycle kEmptyCycle = kNever;

auto all_instructions(const Subject& s) {
  return std::views::iota(0, s.problem().instruction_count);
}

template <class Test>
double count_instructions(const Subject& s, Test test) {
  return static_cast<double>(std::ranges::count_if(all_instructions(s), test));
}

double count_of_type(const Subject& s, InstructionType type) {
  return count_instructions(s, [&](Index i) { return s.type_of(i) == type; });
}

double unscheduled_of_type(const Subject& s, InstructionType type) {
  return count_instructions(
      s, [&](Index i) { return s.type_of(i) == type && s.state().cycles()[i] == kUnscheduled; });
}

/// Counts the slots that the block's instructions of the type can use in a cycle, less those taken
/// in it.
double slots_of_type(const Subject& s, InstructionType type, Cycle cycle) {
  const Problem& problem = s.problem();
  const auto room = [&](Index r) {
    return problem.capacity[r] - s.state().resources().taken(r, cycle);
  };
  int units = 0;
  for (const Index unit : s.facts.units_of(type)) units += room(unit);
  return std::min(units, room(count_of(problem.capacity) - 1));
}

double initial_excess(const Subject& s, InstructionType type) {
  return count_of_type(s, type) - s.facts.length() * slots_of_type(s, type, kEmptyCycle);
}

double current_excess(const Subject& s, InstructionType type) {
  const Cycle cycles_left = std::max(0, s.facts.length() - s.state().now() + 1);
  return unscheduled_of_type(s, type) - cycles_left * slots_of_type(s, type, kEmptyCycle);
}

double count_edges(const Subject& s, bool within_type) {
  double count = 0;
  for (const Index i : all_instructions(s)) {
    for (const Arc& arc : s.facts.graph().successors(i)) {
      count += (s.type_of(i) == s.type_of(arc.node)) == within_type ? 1 : 0;
    }
  }
  return count;
}

Spread distance_spread(const Subject& s) {
  return spread_of(s.problem().instruction_count, [&](Index i) { return s.facts.to_leaf(i); });
}

Spread latency_spread(const Subject& s) {
  return spread_of(s.problem().instruction_count,
                   [&](Index i) { return s.problem().nodes[i].latency; });
}

/// The thesis does not define ILP. We count the instructions that share each earliest cycle.
Spread parallelism_spread(const Subject& s) {
  std::vector<double> in_cycle(s.facts.length() + 1);
  for (const Index i : all_instructions(s)) ++in_cycle[s.facts.earliest(i)];
  std::erase(in_cycle, 0.0);
  return spread_of(count_of(in_cycle), [&](Index k) { return in_cycle[k]; });
}

}  // namespace

double free_slots(const Subject& subject, InstructionType type) {
  return slots_of_type(subject, type, subject.state().now());
}

void define_block_features(Definitions& table) {
  using S = const Subject&;
  table.add_by_type("block_{}", "{} instructions in the block", count_of_type);
  table.add("block_instructions", "instructions in the block",
            [](S s) { return s.problem().instruction_count; });
  table.add("edges_across_types", "edges between instructions of different types",
            [](S s) { return count_edges(s, false); });
  table.add("edges_within_types", "edges between instructions of one type",
            [](S s) { return count_edges(s, true); });
  const auto add_spread = [&](const std::string& name, const std::string& of, Spread (*spread)(S),
                              bool with_deviation) {
    table.add("max_" + name, "largest " + of, [=](S s) { return spread(s).largest; });
    table.add("mean_" + name, "mean " + of, [=](S s) { return spread(s).mean; });
    if (!with_deviation) return;
    table.add("sd_" + name, "standard deviation of the " + of,
              [=](S s) { return spread(s).deviation; });
  };
  add_spread("critical_path", "critical_path in the block", distance_spread, true);
  add_spread("ilp", "number of instructions that share an earliest_start", parallelism_spread,
             true);
  add_spread("latency", "latency in the block", latency_spread, false);
  table.add_by_type("initial_excess_{}",
                    "{} instructions less their slots within the block's critical path",
                    initial_excess);
  table.add_by_type("initial_excess_{}_per_width", "initial_excess_{} / issue width",
                    [](S s, InstructionType t) { return initial_excess(s, t) / s.issue_width(); });
}

void define_ready_list_features(Definitions& table) {
  using S = const Subject&;
  table.add_by_type("unscheduled_{}", "unscheduled {} instructions", unscheduled_of_type);
  table.add("unscheduled", "unscheduled instructions", [](S s) {
    return count_instructions(s, [&](Index i) { return s.state().cycles()[i] == kUnscheduled; });
  });
  table.add("current_cycle", "the cycle being filled", [](S s) { return s.state().now(); });
  table.add_by_type("ready_{}", "{} instructions on the ready list", [](S s, InstructionType t) {
    return static_cast<double>(
        std::ranges::count(s.state().ready(), t, [&](Index i) { return s.type_of(i); }));
  });
  table.add_by_type("free_slots_{}", "{} instructions that this cycle still has room for",
                    free_slots);
  table.add_by_type("excess_{}",
                    "unscheduled {} instructions less their slots in the rest of the critical path",
                    current_excess);
  table.add_by_type("excess_{}_per_width", "excess_{} / issue width",
                    [](S s, InstructionType t) { return current_excess(s, t) / s.issue_width(); });
}

}  // namespace supersched
