// The features of an instruction that ignore exit weights: table A.3 of the thesis, and the like
// ones of tables 5.1, B.1 and B.2. The leaf is the last exit, and the root issues in cycle 0.
#include <algorithm>

#include "heuristics/learned/features/definitions.hpp"

namespace supersched {
namespace {

/// Counts the successors of the type whose first cycle is `delay` from now if the instruction
/// issues now.
double uncovered(const Subject& s, InstructionType type, Cycle delay) {
  const Graph& graph = s.facts.graph();
  const Cycle now = s.state().now();
  const auto is_uncovered = [&](const Arc& arc) {
    return s.type_of(arc.node) == type && s.state().cycles()[arc.node] == kUnscheduled &&
           std::max(s.state().earliest(arc.node), now + arc.latency) == now + delay &&
           std::ranges::all_of(graph.predecessors(arc.node), [&](const Arc& back) {
             return back.node == s.node || s.state().cycles()[back.node] != kUnscheduled;
           });
  };
  return static_cast<double>(std::ranges::count_if(graph.successors(s.node), is_uncovered));
}

double resource_distance_to_leaf(const Subject& s) {
  return s.facts.paths_from(s.node).exits.back().resource;
}

double projected_slot(const Subject& s) {
  return static_cast<double>(s.node) / s.problem().instruction_count;
}

/// Equation B.5 prints a product, but its text describes the critical path plus the delay so far.
double projected_schedule(const Subject& s) {
  return s.facts.length() + s.state().now() - s.facts.earliest(s.node);
}

void define_distances(Definitions& table) {
  using S = const Subject&;
  table.add("max_distance", "the larger of resource_distance and critical_path", [](S s) {
    return std::max<double>(resource_distance_to_leaf(s), s.facts.to_leaf(s.node));
  });
  table.add("resource_distance", "cycles to the leaf that the descendants' units need",
            resource_distance_to_leaf);
  table.add("critical_path", "longest latency path to the leaf",
            [](S s) { return s.facts.to_leaf(s.node); });
  table.add("critical_path_from_root", "longest latency path from the first cycle",
            [](S s) { return s.facts.earliest(s.node) - 1; });
  table.add("path_length", "most edges on a path to the leaf",
            [](S s) { return s.facts.arcs_to_leaf(s.node); });
  table.add("path_length_from_root", "most edges on a path to the instruction",
            [](S s) { return s.facts.arcs_from_root(s.node); });
  table.add("sink_to_root_ratio", "critical_path / earliest_start", [](S s) {
    return static_cast<double>(s.facts.to_leaf(s.node)) / s.facts.earliest(s.node);
  });
}

void define_times(Definitions& table) {
  using S = const Subject&;
  table.add("earliest_start", "first cycle that latencies allow",
            [](S s) { return s.facts.earliest(s.node); });
  table.add("updated_earliest_start", "first cycle that the scheduled predecessors allow",
            [](S s) { return s.state().operands_ready(s.node); });
  table.add("latest_start", "last cycle that does not lengthen the block's critical path",
            [](S s) { return s.facts.latest(s.node); });
  table.add("slack", "latest_start - earliest_start",
            [](S s) { return s.facts.latest(s.node) - s.facts.earliest(s.node); });
  table.add("resource_delay", "cycles left of the critical path - descendants / issue width",
            [](S s) {
              return s.facts.length() - s.state().now() -
                     s.facts.paths_from(s.node).descendants / s.issue_width();
            });
  table.add("projected_slot", "order / instructions in the block", projected_slot);
  table.add("projected_schedule", "the block's critical path + cycles since earliest_start",
            projected_schedule);
  table.add("estimated_release", "projected_slot x projected_schedule",
            [](S s) { return projected_slot(s) * projected_schedule(s); });
}

void define_neighbours(Definitions& table) {
  using S = const Subject&;
  table.add("descendants", "instructions that depend on it, directly or not",
            [](S s) { return s.facts.paths_from(s.node).descendants; });
  table.add("successors", "instructions that depend on it directly",
            [](S s) { return count_of(s.facts.graph().successors(s.node)); });
  table.add("successor_latencies", "sum of the latencies to its successors",
            [](S s) { return total_latency(s.facts.graph().successors(s.node)); });
  table.add_by_type("uncovers_{}_now", "{} instructions that it makes ready in this cycle",
                    [](S s, InstructionType t) { return uncovered(s, t, 0); });
  table.add_by_type("uncovers_{}_next", "{} instructions that it makes ready in the next cycle",
                    [](S s, InstructionType t) { return uncovered(s, t, 1); });
  table.add_by_type("uncovers_{}_beyond_slots", "uncovers_{0}_now - free_slots_{0}",
                    [](S s, InstructionType t) { return uncovered(s, t, 0) - free_slots(s, t); });
}

}  // namespace

void define_instruction_features(Definitions& table) {
  using S = const Subject&;
  table.add("order", "position in the block", [](S s) { return s.node; });
  table.add("type", "0 integer, 1 float, 2 memory, 3 branch",
            [](S s) { return static_cast<int>(s.type_of(s.node)); });
  table.add("latency", "cycles until its result is ready",
            [](S s) { return s.problem().nodes[s.node].latency; });
  define_distances(table);
  define_times(table);
  define_neighbours(table);
}

/// The first is feature 37 of table B.2. The thesis's machines have no serializing instructions.
void define_unit_features(Definitions& table) {
  using S = const Subject&;
  table.add("execution_time", "cycles for which it holds its unit",
            [](S s) { return s.problem().kind_of(s.node).occupancy; });
  table.add("serializing", "1 if nothing else may issue in its cycle, and otherwise 0",
            [](S s) { return s.problem().kind_of(s.node).serializing ? 1 : 0; });
}

}  // namespace supersched
