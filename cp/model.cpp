#include "cp/model.hpp"

#include <numeric>

#include "cp/brancher.hpp"
#include "cp/filters/capacity.hpp"
#include "cp/filters/cost_limit.hpp"
#include "cp/filters/free_options.hpp"
#include "cp/filters/greatest_delays.hpp"
#include "cp/filters/latencies.hpp"
#include "cp/filters/path_capacity.hpp"
#include "cp/filters/pipeline.hpp"
#include "cp/filters/registers.hpp"
#include "cp/filters/shared_cycles.hpp"
#include "cp/model_search.hpp"
#include "cp/propagators.hpp"
#include "cp/techniques.hpp"
#include "models/unit_options.hpp"

namespace supersched::cp {
namespace {

using Gecode::IRT_EQ;
using Gecode::IRT_GQ;
using Gecode::IRT_LQ;
using Gecode::PropCost;

/// Once a tree's ends are placed, SharedCycles sees nearly every conflict. So they are decided
/// first: the heaviest exit, the branches above it, then the next heaviest.
std::vector<Index> ends_by_weight(const Problem& problem) {
  const std::vector<Segment>& segments = problem.tree.segments;
  std::vector<Weight> heaviest_below(segments.size());
  std::vector<Index> ends;
  for (Index s = count_of(segments) - 1; s >= 0; --s) {
    heaviest_below[s] = std::max(heaviest_below[s], problem.exits[s].weight);
    Weight& above = heaviest_below[std::max(segments[s].parent, 0)];
    above = std::max(above, heaviest_below[s]);
    ends.push_back(segments[s].end);
  }
  std::ranges::sort(ends, std::greater{}, [&](Index end) {
    const Index s = problem.tree.home[end];
    return std::tuple(heaviest_below[s], problem.exits[s].weight, -s);
  });
  return ends;
}

}  // namespace

Model::Model(Context& context, Cost limit)
    : cycles(*this, context.problem->size(), 1, context.problem->horizon()), context_(&context) {
  const Problem& problem = *context.problem;
  if (!kGecode.technique.applies_to(problem)) throw InternalError("the model lacks a rule");
  context.filters.clear();

  for (Index i = 0; i < problem.size(); ++i) {
    rel(*this, cycles[i], IRT_GQ, std::max(problem.nodes[i].release, context.heads[i]));
  }
  post_latencies();
  if (!problem.has(Rule::kTree)) {
    for (Index resource = 0; resource < problem.resource_count(); ++resource)
      post_capacity(resource);
  }
  for (const Rule rule : kAllRules) {
    if (!problem.has(rule)) continue;
    switch (rule) {  // There is no default, so that a new rule does not compile until it is posted.
      case Rule::kPins:
        post_pins();
        break;
      case Rule::kPinsAhead:  // These are pins like any other here.
        break;
      case Rule::kTree:
        post_paths();
        break;
      case Rule::kPipeline:
        post_pipeline();
        break;
      case Rule::kRegisters:
        for (Index file = 0; file < problem.values->file_count(); ++file) post_registers(file);
        break;
      case Rule::kGreatestDelays:
        post_greatest_delays();
        break;
      case Rule::kOptions:
        post_options();
        break;
    }
  }

  context.root_firsts = context.heads;
  post_cost_below(limit);
  start_learning();
}

Model::Model(Model& other)
    : Space(other), context_(other.context_), trail_length_(other.trail_length_) {
  cycles.update(*this, other.cycles);
  takes_option_.update(*this, other.takes_option_);
}

/// An instruction issues at least an edge's latency after its source.
void Model::post_latencies() {
  const Problem& problem = *context_->problem;
  if (context_->settings.uses(kLatencySweep, problem)) {
    return filtered(*this, std::make_unique<Latencies>(problem, context_->tails),
                    PropCost::binary(PropCost::LO));
  }
  const auto follows = [&](Index from, Index to, Cycle distance) {
    if (distance >= 0 && from != to)
      linear(*this, {1, -1}, Gecode::IntVarArgs{cycles[to], cycles[from]}, IRT_GQ, distance);
  };
  for (Index i = 0; i < problem.size(); ++i) {
    for (const Arc& arc : problem.graph.successors(i)) follows(i, arc.node, arc.latency);
    for (Index k = 0; k < count_of(problem.exits); ++k)
      follows(i, problem.exits[k].node, context_->tails.to_exit(k)[i]);
  }
}

/// No cycle takes more of a resource than there is. The issue width, pipelined and non-pipelined
/// units and serializing instructions are all reservations of resources.
void Model::post_capacity(Index resource) {
  const Problem& problem = *context_->problem;
  const int capacity = problem.capacity[resource];
  std::vector<Demand> demands = demands_on(problem, resource);
  if (demands.size() < 2) return;
  if (context_->settings.uses(kHallIntervals, problem)) {
    const auto cost = PropCost::quadratic(PropCost::LO, count_of(demands));
    return filtered(*this, std::make_unique<Capacity>(std::move(demands), capacity, context_->hall),
                    cost);
  }
  Gecode::IntVarArgs starts;
  Gecode::IntArgs lengths;
  Gecode::IntArgs amounts;
  for (const auto& [node, use] : demands) {
    Gecode::IntVar start = cycles[node];
    if (use.offset > 0) {
      start = Gecode::IntVar(*this, 1, Gecode::Int::Limits::max / 2);
      linear(*this, {1, -1}, Gecode::IntVarArgs{start, cycles[node]}, IRT_EQ, use.offset);
    }
    starts << start;
    lengths << use.length;
    amounts << use.amount;
  }
  cumulative(*this, capacity, starts, lengths, amounts,
             Gecode::IntPropLevel(Gecode::IPL_BND | Gecode::IPL_BASIC_ADVANCED));
}

void Model::post_pins() {
  for (Index i = 0; i < cycles.size(); ++i) {
    const Node& node = context_->problem->nodes[i];
    if (node.pinned) rel(*this, cycles[i], IRT_EQ, node.release);
  }
}

/// In a treegion the capacities hold on each path, among the instructions that land on it.
void Model::post_paths() {
  const Problem& problem = *context_->problem;
  filtered(*this, std::make_unique<PathCapacity>(problem),
           PropCost::linear(PropCost::HI, cycles.size()));
  for (Index resource = 0; resource < problem.resource_count(); ++resource) {
    if (demands_on(problem, resource).empty()) continue;
    filtered(*this, std::make_unique<SharedCycles>(problem, resource),
             PropCost::quadratic(PropCost::LO, cycles.size()));
  }
  context_->key_nodes = ends_by_weight(problem);
}

/// On a pipeline the cycles must be those that some order gives.
void Model::post_pipeline() {
  filtered(*this, std::make_unique<InOrderIssue>(*context_->problem),
           PropCost::cubic(PropCost::HI, cycles.size()));
}

void Model::post_greatest_delays() {
  const Problem& problem = *context_->problem;
  if (context_->settings.uses(kLatencySweep, problem)) {
    return filtered(*this, std::make_unique<GreatestDelays>(problem.greatest_delays),
                    PropCost::binary(PropCost::HI));
  }
  for (const Edge& edge : problem.greatest_delays)
    linear(*this, {1, -1}, Gecode::IntVarArgs{cycles[edge.to], cycles[edge.from]}, IRT_LQ,
           edge.most);
}

/// A value is a task that holds one register, from its def until its last use.
void Model::post_registers(Index file) {
  const Problem& problem = *context_->problem;
  const LiveRanges& values = *problem.values;
  if (!values.is_limited(file)) return;
  if (context_->settings.uses(kRegisterTimetable, problem)) {
    return filtered(*this, std::make_unique<Registers>(values, file),
                    PropCost::linear(PropCost::LO, cycles.size()));
  }
  if (failed()) return;
  const Cycle after_all = problem.horizon() + 1;
  Gecode::IntVarArgs starts;
  Gecode::IntVarArgs lengths;
  Gecode::IntVarArgs ends;
  for (const LiveRange& range : values.ranges) {
    if (range.file != file) continue;
    const Gecode::IntVar start =
        range.def == kNoNode ? Gecode::IntVar(*this, 0, 0) : cycles[range.def];
    const Gecode::IntVar least_end(*this, 1, after_all);
    const Gecode::IntVar end(*this, 1, after_all);
    const Gecode::IntVar length(*this, 1, after_all);
    range.live_out ? rel(*this, least_end, IRT_EQ, after_all)
                   : linear(*this, {1, -1}, Gecode::IntVarArgs{least_end, start}, IRT_EQ, 1);
    Gecode::IntVarArgs needed_until{least_end};
    for (const Index use : values.uses_of(range)) needed_until << cycles[use];
    max(*this, needed_until, end);
    linear(*this, {1, 1, -1}, Gecode::IntVarArgs{start, length, end}, IRT_EQ, 0);
    starts << start;
    lengths << length;
    ends << end;
  }
  cumulative(*this, values.limits[file], starts, lengths, ends,
             Gecode::IntArgs::create(starts.size(), 1, 0));
}

/// Each option is an optional task on each of its units, and an instruction takes exactly one.
void Model::post_options() {
  const Problem& problem = *context_->problem;
  if (context_->settings.uses(kOptionSearch, problem)) {
    return filtered(*this, std::make_unique<FreeOptions>(problem, context_->slice),
                    PropCost::cubic(PropCost::HI, cycles.size()));
  }
  struct Tasks {
    Gecode::IntVarArgs starts;
    Gecode::IntArgs lengths;
    Gecode::IntArgs amounts;
    Gecode::BoolVarArgs taken;
  };
  std::vector<Tasks> by_unit(problem.options->unit_count);
  const auto add = [&](Index unit, Index node, Cycle length, int amount,
                       const Gecode::BoolVar& taken) {
    by_unit[unit].starts << cycles[node];
    by_unit[unit].lengths << length;
    by_unit[unit].amounts << amount;
    by_unit[unit].taken << taken;
  };
  Gecode::BoolVarArgs all;
  for (Index i = 0; i < problem.instruction_count; ++i) {
    if (!problem.is_real(i)) continue;
    Gecode::BoolVarArgs own;
    for (const auto& option : problem.options->by_kind[problem.nodes[i].kind].options) {
      const Gecode::BoolVar taken(*this, 0, 1);
      own << taken;
      for (const UnitUse& use : option.uses) add(use.unit, i, use.cycles, 1, taken);
      for (Index unit = 0; problem.kind_of(i).serializing && unit < count_of(by_unit); ++unit) {
        const auto held = static_cast<int>(std::ranges::count(option.uses, unit, &UnitUse::unit));
        if (problem.capacity[unit] > held) add(unit, i, 1, problem.capacity[unit] - held, taken);
      }
    }
    linear(*this, own, IRT_EQ, 1);
    all << own;
  }
  for (Index unit = 0; unit < count_of(by_unit); ++unit) {
    const Tasks& tasks = by_unit[unit];
    cumulative(*this, problem.capacity[unit], tasks.starts, tasks.lengths, tasks.amounts,
               tasks.taken);
  }
  takes_option_ = Gecode::BoolVarArray(*this, all);
}

/// The objective is the sum of weight x cycle over the exits.
void Model::post_cost_below(Cost limit) {
  context_->limit = limit;
  filtered(*this,
           std::make_unique<CostLimit>(context_->problem->exits, limit, context_->root_firsts),
           PropCost::unary(PropCost::LO));
}

void Model::constrain(const Gecode::Space& best) {
  const Cost cost = static_cast<const Model&>(best).least_cost();
  if (cost < context_->limit) post_cost_below(cost);
}

/// Gecode's own constraints and branchers leave no trail, so any of them rules learning out.
void Model::start_learning() {
  Context& context = *context_;
  context.learns_with = nullptr;
  for (const Technique& needed : {kClauseLearning, kLatencySweep, kHallIntervals,
                                  kRegisterTimetable, kOptionSearch, kConflictOrdering}) {
    if (failed() || !context.settings.uses(needed, *context.problem)) return;
  }
  context.learns_with = static_cast<const Latencies*>(context.filters.front().get());
  Bounds bounds;
  bounds.by_side.reserve(2 * context.heads.size());
  for (const Gecode::IntVar& cycle : cycles) {
    bounds.by_side.push_back(cycle.min());
    bounds.by_side.push_back(-cycle.max());
  }
  context.trail.start(std::move(bounds));
  context.nogoods.start(context.trail, context.limit);
  avoids_nogoods(*this);
}

void Model::charge_node(Context& context) {
  constexpr std::uint64_t kTicksToClone = 100;
  constexpr std::uint64_t kTicksPerVariable = 8;
  ++context.nodes;
  context.slice->budget().charge(kTicksToClone + kTicksPerVariable * context.heads.size());
}

Gecode::ModEvent Model::apply(Literal literal) {
  Gecode::Int::IntView cycle(cycles[literal.node()]);
  return literal.is_upper() ? cycle.lq(*this, -literal.value) : cycle.gq(*this, literal.value);
}

Gecode::ExecStatus Model::deduce(Literal literal, Cause cause) {
  Trail& trail = context_->trail;
  const Gecode::IntVar& cycle = cycles[literal.node()];
  // The first cycle past the other bound is all that a failure needs.
  const Literal too_far{literal.side, 1 + (literal.is_upper() ? -cycle.min() : cycle.max())};
  if (literal.value >= too_far.value) {
    context_->note_failure(cause, too_far);
    return Gecode::ES_FAILED;
  }
  apply(literal);
  if (context_->learns_with != nullptr) {
    trail.push(literal, cause);
    trail_length_ = trail.size();
  }
  return Gecode::ES_OK;
}

void Model::resume() {
  if (context_->learns_with == nullptr || context_->trail.size() == trail_length_) return;
  SUPERSCHED_ASSERT(context_->trail.size() > trail_length_);
  context_->trail.cut_back(trail_length_);
  context_->nogoods.cut_back(trail_length_);
  if (context_->log != nullptr) context_->log->cut_back(trail_length_);
}

Gecode::ExecStatus Model::heed_nogoods() {
  resume();
  return apply_nogoods(*this);
}

Gecode::ExecStatus Model::decide(Literal literal) {
  resume();
  context_->last_decision = literal;
  const Gecode::ModEvent event = apply(literal);
  if (Gecode::me_failed(event)) return Gecode::ES_FAILED;
  if (context_->learns_with != nullptr && Gecode::me_modified(event)) {
    context_->trail.push(literal, {}, true);
    ++trail_length_;
  }
  return Gecode::ES_OK;
}

void Model::follow_trail(Index move) {
  const Trail& trail = context_->trail;
  for (trail_length_ = trail.size(); move < trail_length_; ++move) {
    const Index side = trail[move].before.side;
    apply({side, trail.bounds().by_side[side]});
  }
}

/// Raises each exit past the cycles in which propagation alone fails.
void Model::probe_exits() {
  for (const auto [node, weight] : context_->problem->exits) {
    for (Cycle step = 1;
         weight > 0 && step > 0 && !context_->slice->over() && status() != Gecode::SS_FAILED;) {
      const Literal early = at_most(node, cycles[node].min() + step - 1);
      const std::unique_ptr<Model> trial(static_cast<Model*>(clone()));
      charge_node(*context_);
      const bool refuted =
          trial->decide(early) == Gecode::ES_FAILED || trial->status() == Gecode::SS_FAILED;
      resume();
      context_->last_decision.reset();
      if (refuted && deduce(early.negated(), {}) == Gecode::ES_FAILED) return fail();
      step = refuted ? 2 * step : step / 2;
    }
  }
}

bool Model::master(const Gecode::MetaInfo& restart) {
  resume();
  context_->last_decision.reset();
  Space::master(restart);
  if (context_->learns_with != nullptr) {
    context_->nogoods.restart(context_->trail);
    if (apply_nogoods(*this) == Gecode::ES_FAILED) fail();
  }
  if (context_->learns_with == nullptr) probe_exits();
  const bool refuted = status() == Gecode::SS_FAILED;
  if (context_->slice->budget().exhausted()) return true;
  // The engine reports a failure here as if it had been stopped, so the bound must tell.
  context_->bound = std::max(context_->bound, refuted ? context_->limit : least_cost());
  for (Index i = 0; i < cycles.size(); ++i) context_->root_firsts[i] = cycles[i].min();
  return true;
}

bool Model::slave(const Gecode::MetaInfo& /*restart*/) {
  if (context_->settings.uses(kConflictOrdering, *context_->problem)) {
    branch_on_conflicts(*this);
  } else {
    Gecode::IntVarArgs exits;
    for (const Exit& exit : context_->problem->exits) exits << cycles[exit.node];
    branch(*this, exits, Gecode::INT_VAR_NONE(), Gecode::INT_VAL_MIN());
    branch(*this, cycles, tiebreak(Gecode::INT_VAR_CHB_SIZE_MAX(), Gecode::INT_VAR_MIN_MIN()),
           Gecode::INT_VAL_SPLIT_MIN());
  }
  if (takes_option_.size() > 0)
    branch(*this, takes_option_, Gecode::BOOL_VAR_NONE(), Gecode::BOOL_VAL_MAX());
  return true;
}

Cost Model::least_cost() const {
  Cost cost = 0;
  for (const Exit& exit : context_->problem->exits)
    cost += Cost{exit.weight} * cycles[exit.node].min();
  return cost;
}

Schedule Model::first_cycles() const {
  Schedule schedule(cycles.size());
  for (Index i = 0; i < cycles.size(); ++i) schedule[i] = cycles[i].min();
  return schedule;
}

}  // namespace supersched::cp
