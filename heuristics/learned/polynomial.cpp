#include "heuristics/learned/polynomial.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "heuristics/learned/features/graph_facts.hpp"
#include "models/unit_options.hpp"

namespace supersched {
namespace {

constexpr std::array<TermName, kTermCount> kTermNames{{
    {"height", "most edges on a path to the last exit"},
    {"on_critical_path", "1 on a path with the most edges"},
    {"on_schedule_critical_path", "1 on a path with the longest latency"},
    {"lexical_order", "position in the block"},
    {"branch_node", "1 for a branch"},
    {"resource_usage_of_this_type", "cycles for which the block holds its kind of unit"},
    {"used_and_defined_resources", "unit-cycles that it holds; all units if it serializes"},
    {"least_recently_used_resource", "cycles since its kind of unit was held, up to 8"},
    {"field_usage_of_this_type", "instructions that may take one of its fields"},
    {"fields_used", "its fields: the units among which its options choose"},
    {"least_recently_used_field", "cycles since one of those instructions issued, up to 8"},
    {"successors", "instructions that depend on it directly"},
    {"restricted_successors", "edges from it that have a greatest delay"},
    {"total_restricted_successors", "sum of their greatest delays"},
    {"shortest_restricted_successor", "least of their greatest delays"},
    {"distance_from_successors", "sum of the latencies to its successors"},
    {"predecessors", "instructions that it depends on directly"},
    {"restricted_predecessors", "edges to it that have a greatest delay"},
    {"total_restricted_predecessors", "sum of their greatest delays"},
    {"shortest_restricted_predecessor", "least of their greatest delays"},
    {"distance_from_predecessors", "sum of the latencies from its predecessors"},
    {"schedule_spread", "cycles from its earliest to its latest start"},
    {"average_restricted_successor_gap",
     "mean of greatest less least delay, over those edges from it"},
    {"average_restricted_predecessor_gap", "the same over those edges to it"},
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

/// The edges with a greatest delay on one side of an instruction.
struct RestrictedEdges {
  std::int64_t count = 0;
  std::int64_t total = 0;
  std::int64_t shortest = 0;
  std::int64_t gaps = 0;

  void add(const Edge& edge) {
    shortest = count++ == 0 ? edge.most : std::min<std::int64_t>(shortest, edge.most);
    total += edge.most;
    gaps += edge.most - edge.latency;
  }
  [[nodiscard]] std::int64_t mean_gap() const {
    return count == 0 ? 0 : (gaps + count / 2) / count;
  }
};

UnitSet fields_of(const Problem& problem, Index node) {
  const bool chooses = problem.options && problem.is_real(node);
  return chooses ? problem.options->by_kind[problem.nodes[node].kind].choice : 0;
}

/// The paper gives these numbers to the terms that rare_terms() finds, and to the one that
/// changes.
constexpr std::array kRareTermNumbers{9, 10, 13, 14, 15, 18, 19, 20, 23, 24};
constexpr int kIdleFieldTermNumber = 11;

std::vector<std::int32_t> rare_terms(const Problem& problem) {
  std::vector<RestrictedEdges> after(problem.size());
  std::vector<RestrictedEdges> before(problem.size());
  for (const Edge& edge : problem.greatest_delays) {
    after[edge.from].add(edge);
    before[edge.to].add(edge);
  }
  std::map<UnitSet, std::int64_t> users;
  for (Index i = 0; i < problem.instruction_count; ++i) ++users[fields_of(problem, i)];
  std::vector<std::int32_t> values;
  for (Index i = 0; i < problem.instruction_count; ++i) {
    const UnitSet fields = fields_of(problem, i);
    std::int64_t rivals = 0;
    for (const auto& [theirs, count] : users) rivals += (theirs & fields) != 0 ? count : 0;
    for (const std::int64_t term :
         {rivals, std::int64_t{std::popcount(fields)}, after[i].count, after[i].total,
          after[i].shortest, before[i].count, before[i].total, before[i].shortest,
          after[i].mean_gap(), before[i].mean_gap()}) {
      values.push_back(static_cast<std::int32_t>(std::min<std::int64_t>(term, kNever)));
    }
  }
  return values;
}

/// For each of the last few cycles, from the present backwards, the fields of what issued in it.
using RecentFields = std::array<UnitSet, kLongestIdle>;

RecentFields recent_fields(const ListState& state) {
  RecentFields recent{};
  for (Index i = 0; i < state.problem().instruction_count; ++i) {
    const Cycle age = state.now() - state.cycles()[i];
    if (state.cycles()[i] != kUnscheduled && age >= 0 && age < kLongestIdle)
      recent[age] |= fields_of(state.problem(), i);
  }
  return recent;
}

std::int64_t idle_field_cycles(const RecentFields& recent, UnitSet fields) {
  if (fields == 0) return 0;
  return std::ranges::find_if(recent, [&](UnitSet used) { return (used & fields) != 0; }) -
         recent.begin();
}

/// Adds to each instruction's sum its row of `values`, which are the terms with those numbers.
void add_terms(std::span<const std::int32_t> values, std::span<const int> numbers,
               const Polynomial& polynomial, std::span<std::int64_t> sums) {
  for (std::size_t i = 0; i < values.size() / numbers.size(); ++i) {
    for (std::size_t t = 0; t < numbers.size(); ++t)
      sums[i] += std::int64_t{values[i * numbers.size() + t]} * polynomial.weights[numbers[t] - 1];
  }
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
  if (problem.options || !problem.greatest_delays.empty()) rare_values_ = rare_terms(problem);
}

Chooser TermValues::chooser(const Polynomial& polynomial) const {
  std::vector<std::int64_t> sums(values_.size() / kFixedTermNumbers.size());
  add_terms(values_, kFixedTermNumbers, polynomial, sums);
  add_terms(rare_values_, kRareTermNumbers, polynomial, sums);
  return
      [sums = std::move(sums), unit_weight = std::int64_t{polynomial.weights[kIdleTermNumber - 1]},
       field_weight = polynomial.weights[kIdleFieldTermNumber - 1]](
          const ListState& state, std::span<const Index> candidates) {
        const RecentFields recent = state.problem().options ? recent_fields(state) : RecentFields{};
        return best_by(candidates, [&](Index node) {
          return sums[node] + unit_weight * idle_cycles(state, node) +
                 field_weight * idle_field_cycles(recent, fields_of(state.problem(), node));
        });
      };
}

}  // namespace supersched
