#include "heuristics/learned/polynomial.hpp"

#include <algorithm>
#include <numeric>

#include "heuristics/learned/features/graph_facts.hpp"

namespace supersched {
namespace {

constexpr std::string_view kNoFields = "none: there are no instruction-word fields";
constexpr std::string_view kNoMaximum = "none: no edge has a greatest delay";

constexpr std::array<TermName, kTermCount> kTermNames{{
    {"height", "most edges on a path to the last exit"},
    {"on_critical_path", "1 on a path with the most edges"},
    {"on_schedule_critical_path", "1 on a path with the longest latency"},
    {"lexical_order", "position in the block"},
    {"branch_node", "1 for a branch"},
    {"resource_usage_of_this_type", "cycles for which the block holds its kind of unit"},
    {"used_and_defined_resources", "unit-cycles that it holds; all units if it serializes"},
    {"least_recently_used_resource", "cycles since its kind of unit was held, up to 8"},
    {"field_usage_of_this_type", kNoFields},
    {"fields_used", kNoFields},
    {"least_recently_used_field", kNoFields},
    {"successors", "instructions that depend on it directly"},
    {"restricted_successors", kNoMaximum},
    {"total_restricted_successors", kNoMaximum},
    {"shortest_restricted_successor", kNoMaximum},
    {"distance_from_successors", "sum of the latencies to its successors"},
    {"predecessors", "instructions that it depends on directly"},
    {"restricted_predecessors", kNoMaximum},
    {"total_restricted_predecessors", kNoMaximum},
    {"shortest_restricted_predecessor", kNoMaximum},
    {"distance_from_predecessors", "sum of the latencies from its predecessors"},
    {"schedule_spread", "cycles from its earliest to its latest start"},
    {"average_restricted_successor_gap", kNoMaximum},
    {"average_restricted_predecessor_gap", kNoMaximum},
}};

/// The paper gives these numbers to the terms of fixed_terms(), and to the one that changes.
constexpr std::array kFixedTermNumbers{1, 2, 3, 4, 5, 6, 7, 12, 16, 17, 21, 22};
constexpr int kIdleTermNumber = 8;
constexpr Cycle kLongestIdle = 8;

using FixedTerms = std::array<double, kFixedTermNumbers.size()>;

double units_held(const Problem& problem, const Kind& kind) {
  double held = kind.occupancy;
  if (kind.serializing) {
    held += std::accumulate(problem.capacity.begin(), problem.capacity.end() - 1, -1);
  }
  return held;
}

FixedTerms fixed_terms(const GraphFacts& facts, Index i, double unit_usage) {
  const Problem& problem = facts.problem();
  const Graph& graph = facts.graph();
  const Cycle slack = facts.latest(i) - facts.earliest(i);
  const auto real = [](auto value) { return static_cast<double>(value); };
  return {real(facts.arcs_to_leaf(i)),
          real(facts.arcs_from_root(i) + facts.arcs_to_leaf(i) ==
               facts.arcs_from_root(problem.last_exit())),
          real(slack == 0),
          real(i),
          real(problem.nodes[i].type == InstructionType::kBranch),
          unit_usage,
          units_held(problem, problem.kind_of(i)),
          real(graph.successors(i).size()),
          total_latency(graph.successors(i)),
          real(graph.predecessors(i).size()),
          total_latency(graph.predecessors(i)),
          real(slack + 1)};
}

Cycle idle_cycles(const ListState& state, Index node) {
  const Index unit = state.problem().kind_of(node).unit;
  if (unit == kNoUnit) return 0;
  for (Cycle idle = 0; idle < std::min(kLongestIdle, state.now()); ++idle) {
    if (state.resources().taken(unit, state.now() - idle) > 0) return idle;
  }
  return kLongestIdle;
}

}  // namespace

std::span<const TermName, kTermCount> term_names() { return kTermNames; }

TermValues::TermValues(const Problem& problem) {
  const GraphFacts facts(problem);
  std::vector<double> usage(problem.capacity.size() + 1);  // From kNoUnit on.
  for (Index i = 0; i < problem.instruction_count; ++i) {
    usage[problem.kind_of(i).unit - kNoUnit] += problem.kind_of(i).occupancy;
  }
  values_.reserve(kFixedTermNumbers.size() * problem.instruction_count);
  for (Index i = 0; i < problem.instruction_count; ++i) {
    for (const double term : fixed_terms(facts, i, usage[problem.kind_of(i).unit - kNoUnit])) {
      values_.push_back(static_cast<std::int32_t>(std::min<double>(term, kNever)));
    }
  }
}

Chooser TermValues::chooser(const Polynomial& polynomial) const {
  constexpr std::size_t kWidth = kFixedTermNumbers.size();
  std::vector<std::int64_t> sums(values_.size() / kWidth);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    for (std::size_t t = 0; t < kWidth; ++t) {
      sums[i] +=
          std::int64_t{values_[i * kWidth + t]} * polynomial.weights[kFixedTermNumbers[t] - 1];
    }
  }
  return choose_greatest([sums = std::move(sums), weight = polynomial.weights[kIdleTermNumber - 1]](
                             const ListState& state, Index node) {
    return sums[node] + std::int64_t{weight} * idle_cycles(state, node);
  });
}

}  // namespace supersched
