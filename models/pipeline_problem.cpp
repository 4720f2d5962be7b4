#include "models/pipeline_problem.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "models/input_error.hpp"

namespace supersched {

PipelineBuilder::PipelineBuilder(Problem& problem, const Block& block, const Machine& machine)
    : problem_(&problem), block_(&block), machine_(&machine) {
  if (!block.nodes.empty()) throw InputError("an in-order machine cannot run a treegion");
  Pipeline& pipeline = *pipeline_;
  pipeline.width = machine.issue_width;
  for (const Unit& unit : machine.units) {
    pipeline.resources.push_back({pipeline.unit_count, unit.count});
    pipeline.unit_count += unit.count;
  }
  for (Index u = 0; u < count_of(machine.units); ++u) {
    const std::vector<Index>& members = machine.units[u].members;
    if (members.empty()) continue;
    const Index group = count_of(pipeline.groups);
    pipeline.resources[u].group = group;
    group_units_.push_back(u);
    unsigned bit = 1;
    for (const Index member : pipeline.groups.emplace_back(members.rbegin(), members.rend())) {
      pipeline.resources[member].group = group;
      pipeline.resources[member].bit = std::exchange(bit, 2 * bit);
    }
  }
  problem.pipeline = pipeline_;
  problem.rules.set(Rule::kPipeline, true);
}

std::vector<UnitHold> PipelineBuilder::holds_of(const PipelineNeeds& needs) const {
  std::vector<UnitHold> holds;
  const auto add = [&](Index resource, Cycle cycles, bool picks) {
    const auto earlier = std::ranges::count(holds, resource, &UnitHold::resource);
    const Index place = pipeline_->resources[resource].first + static_cast<Index>(earlier);
    holds.push_back({resource, cycles, place, picks});
  };
  for (const auto [unit, cycles] : needs.uses) {
    const Pipeline::Resource& resource = pipeline_->resources[unit];
    add(unit, cycles, !machine_->units[unit].members.empty());
    if (resource.bit != 0) add(group_units_[resource.group], cycles, false);
  }
  return holds;
}

Index PipelineBuilder::kind_of(const Instruction& instruction, const InstructionClass& known) {
  if ((instruction.occupancy != 1 && !machine_->ignore_occupancy) ||
      (instruction.serializing && !machine_->ignore_serializing)) {
    throw InputError("on an in-order machine, the class stands for occupancy and serializing");
  }
  const PipelineNeeds& needs = known.needs;
  const Cycle first_write = instruction.first_write.value_or(instruction.latency);
  std::vector<Timing>& timings = pipeline_->timings;
  for (Index k = 0; k < count_of(timings); ++k) {
    if (classes_[k] == &known && timings[k].latency == instruction.latency &&
        timings[k].first_write == first_write) {
      return k;
    }
  }
  timings.resize(problem_->kinds.size());  // A marker's kind may have come between.
  classes_.resize(problem_->kinds.size());
  classes_.push_back(&known);
  timings.push_back({holds_of(needs), needs.micro_ops, needs.begins_group, needs.ends_group,
                     !needs.out_of_order, first_write, instruction.latency});
  Cycle occupancy = 1;
  for (const UnitHold& hold : timings.back().holds) {
    occupancy = std::max(occupancy, hold.cycles);
    pipeline_->picks = pipeline_->picks || hold.picks;
  }
  problem_->kinds.push_back({known.unit, occupancy, false, 0, 0});
  return count_of(timings) - 1;
}

void PipelineBuilder::finish(std::vector<Edge> edges) {
  pipeline_->timings.resize(problem_->kinds.size());
  require_sense(edges);
  add_joins(edges);
  // The write-back rule holds between any two that keep program order, so bounds may as well know.
  for (Edge& edge : edges) {
    const Timing& from = timing_of(*problem_, edge.from);
    const Timing& to = timing_of(*problem_, edge.to);
    if (from.in_order && to.in_order) {
      edge.latency = std::max(edge.latency, from.latency - to.first_write);
    }
  }
  problem_->graph = Graph(problem_->size(), edges);
  add_reservations();
}

/// What a joined instruction waits for must come before the first of its chain.
void PipelineBuilder::add_joins(std::vector<Edge>& edges) const {
  std::vector<Index> first(problem_->size());
  for (Index i = 0; i < problem_->size(); ++i) {
    first[i] = problem_->nodes[i].joined ? first[i - 1] : i;
    if (first[i] == i) continue;
    edges.push_back({i - 1, i, 0});
    problem_->nodes[i - 1].follower = i;
  }
  for (std::size_t k = edges.size(); k-- > 0;) {
    const Edge edge = edges[k];
    if (first[edge.to] != edge.to && edge.from < first[edge.to]) {
      edges.push_back({edge.from, first[edge.to], 0});
    }
  }
}

void PipelineBuilder::add_reservations() {
  for (const Unit& unit : machine_->units) problem_->capacity.push_back(unit.count);
  const Index slots = problem_->resource_count();
  problem_->capacity.push_back(pipeline_->width);
  std::vector<Reservation>& reservations = problem_->reservations;
  for (Index k = 0; k < count_of(problem_->kinds); ++k) {
    Kind& kind = problem_->kinds[k];
    const Timing& timing = pipeline_->timings[k];
    kind.first_reservation = count_of(reservations);
    for (const UnitHold& hold : timing.holds) {
      // Two holds of one group would be two tasks of one node; the first is enough for a bound.
      if (hold.needs_free == pipeline_->resources[hold.resource].first) {
        reservations.push_back({hold.resource, 0, hold.cycles, 1});
      }
    }
    if (timing.micro_ops > 0 && timing.micro_ops <= pipeline_->width) {
      reservations.push_back({slots, 0, 1, timing.micro_ops});
    }
    kind.reservation_count = count_of(reservations) - kind.first_reservation;
  }
}

void PipelineBuilder::require_sense(std::span<const Edge> edges) const {
  const auto refuse = [](Index i, std::string_view why) {
    throw InputError(fmt::format("instruction {}: on an in-order machine, {}", i, why));
  };
  const Partial& partial = block_->partial;
  bool joins = false;
  std::int64_t length = 0;
  for (Index i = 0; i < problem_->instruction_count; ++i) {
    const Cycle pin = partial.cycles.empty() ? kUnscheduled : partial.cycles[i];
    if (pin > partial.from) refuse(i, "no pin can lie after \"from\"");
    if (pin != kUnscheduled && !problem_->is_real(i)) refuse(i, "a marker cannot be pinned");
    if (block_->instructions[i].joined) {
      if (i == 0 || !problem_->is_real(i) || !problem_->is_real(i - 1)) {
        refuse(i, "a join must be between two instructions");
      }
      joins = true;
    }
    length += problem_->nodes[i].latency + problem_->kind_of(i).occupancy +
              timing_of(*problem_, i).micro_ops;
    if (length > limits::kSerialLength) refuse(i, "the block takes too many cycles up to here");
  }
  for (const Edge& edge : edges) {
    if (!problem_->is_real(edge.from) && problem_->is_real(edge.to)) {
      refuse(edge.to, "no instruction can wait for a marker");
    }
    if (joins && edge.from > edge.to)
      refuse(edge.from, "a block with joins has only forward edges");
  }
}

void order_pins(Problem& problem, std::span<const Index> order) {
  std::vector<Index>& pinned = problem.pinned_order;
  pinned.assign(order.begin(), order.end());
  for (Index i = 0; i < problem.instruction_count; ++i) {
    Node& node = problem.nodes[i];
    if (!problem.is_real(i)) node.release = 1;
    if (node.pinned && order.empty()) pinned.push_back(i);
  }
  if (order.empty()) {
    std::ranges::stable_sort(pinned, {}, [&](Index i) { return problem.nodes[i].release; });
  }
}

}  // namespace supersched
