#include "compiler/rearrange/region_bounds.hpp"

#include <algorithm>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/howard_cycle_ratio.hpp>

#include "models/pipeline.hpp"

namespace supersched::assembly {
namespace {

struct Delay {
  double cycles;
  double trips;
};
using DelayGraph =
    boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Delay>;

/// Besides its latency, a dependence keeps the order in which the results are written.
Cycle delay_of(const RegionModel& model, const Dependence& it) {
  const Timing& from = timing_of(model.problem, it.from);
  const Timing& to = timing_of(model.problem, it.to);
  return std::max(model.code.latency(it),
                  from.in_order && to.in_order ? from.latency - to.first_write : 0);
}

/// Straight code is closed to a loop of one trip, whose slowest recurrence is its longest path.
double slowest_recurrence(const RegionModel& model, bool through_memory) {
  const std::vector<Operation>& code = model.code.operations;
  const Index end = model.size();
  DelayGraph graph(end + 1);
  const auto add = [&](const Dependence& it) {
    boost::add_edge(it.from, it.to,
                    {static_cast<double>(delay_of(model, it)), static_cast<double>(it.distance)},
                    graph);
  };
  for (const Dependence& it : model.graph.dependences) {
    if (through_memory || it.reg != kNoRegister || it.hazard == Hazard::kControl) add(it);
  }
  for (Index i = 0; i < end; ++i) {
    if (!model.code.is_loop) {
      boost::add_edge(i, end, {static_cast<double>(code[i].instruction.latency), 0}, graph);
      boost::add_edge(end, i, {0, 1}, graph);
    } else if (code[i].may_trap) {
      add({end - 1, i, Hazard::kControl, kNoRegister, 1});
    }
  }
  return std::max(0.0, boost::maximum_cycle_ratio(graph, boost::get(boost::vertex_index, graph),
                                                  boost::get(&Delay::cycles, graph),
                                                  boost::get(&Delay::trips, graph)));
}

/// There is one set of flags, so each of their values holds it alone until its last reader issues.
double flags_work(const RegionModel& model) {
  std::vector<Cycle> held(model.size());
  for (const Dependence& it : model.graph.dependences) {
    if (it.reg != kNoRegister && it.reg == model.code.decoder->flags) {
      held[it.from] = std::max(held[it.from], delay_of(model, it));
    }
  }
  return std::reduce(held.begin(), held.end());
}

}  // namespace

RegionBounds::RegionBounds(const RegionModel& model)
    : chain(slowest_recurrence(model, false)),
      chain_through_memory(slowest_recurrence(model, true)) {
  const Machine& machine = model.code.decoder->machine;
  const auto weigh = [&](double cycles, std::string_view name) {
    if (cycles > work) unit = name;
    work = std::max(work, cycles);
  };
  std::vector<double> held(machine.units.size());
  double slots = 0;
  for (Index i = 0; i < model.size(); ++i) {
    const Timing& timing = timing_of(model.problem, i);
    slots += timing.micro_ops;
    for (const UnitHold& hold : timing.holds) held[hold.resource] += hold.cycles;
  }
  weigh(slots / machine.issue_width, "issue slots");
  for (std::size_t u = 0; u < held.size(); ++u)
    weigh(held[u] / machine.units[u].count, machine.units[u].name);
  weigh(flags_work(model), "flags");
}

}  // namespace supersched::assembly
