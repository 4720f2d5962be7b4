#include "tests/support/brute_force.hpp"

#include <algorithm>
#include <set>

#include "models/checker.hpp"

namespace supersched::testing {
namespace {

/// Tries the orders of the free instructions, placing each in its first legal cycle. A tight
/// schedule comes of its own order, so an order that goes back in time is not followed.
class OrderEnumerator {
 public:
  OrderEnumerator(const Block& block, const Machine& machine,
                  const std::function<void(const Schedule&)>& visit)
      : block_(block), machine_(machine), visit_(visit), edges_(block.edges) {
    const std::vector<Exit> exits = exits_of(block);
    for (std::size_t k = 1; k < exits.size(); ++k) {
      edges_.push_back({exits[k - 1].node, exits[k].node, 0});
    }
    for (Index i = 0; i < size() && !exits.empty(); ++i) {
      if (i != exits.back().node) edges_.push_back({i, exits.back().node, 0});
    }
    cycles_ = block.partial.cycles;
    cycles_.resize(size(), kUnscheduled);
  }

  void extend(Cycle latest) {
    if (!seen_.insert(cycles_).second) return;
    bool complete = true;
    for (Index i = 0; i < size(); ++i) {
      if (cycles_[i] != kUnscheduled) continue;
      complete = false;
      if (place(i) && cycles_[i] >= latest) extend(cycles_[i]);
      cycles_[i] = kUnscheduled;
    }
    if (complete && check(block_, machine_, cycles_).valid()) visit_(cycles_);
  }

 private:
  [[nodiscard]] Index size() const { return count_of(block_.instructions); }

  bool place(Index i) {
    Cycle cycle = block_.partial.from;
    for (const Edge& edge : edges_) {
      if (edge.to != i) continue;
      if (cycles_[edge.from] == kUnscheduled) return false;
      cycle = std::max(cycle, cycles_[edge.from] + edge.latency);
    }
    while (!fits(i, cycle)) ++cycle;
    cycles_[i] = cycle;
    return true;
  }

  [[nodiscard]] bool fits(Index i, Cycle cycle) const {
    for (Cycle c = cycle; c < cycle + occupancy(i); ++c) {
      int issued = 0;
      int on_unit = 0;
      for (Index j = 0; j < size(); ++j) {
        if (cycles_[j] == kUnscheduled || c < cycles_[j] || c >= cycles_[j] + occupancy(j))
          continue;
        if ((c == cycle && alone(i)) || (c == cycles_[j] && alone(j))) return false;
        issued += cycles_[j] == cycle ? 1 : 0;
        on_unit += unit(j) == unit(i) ? 1 : 0;
      }
      if (issued >= machine_.issue_width || on_unit >= machine_.units[unit(i)].count) return false;
    }
    return true;
  }

  [[nodiscard]] Cycle occupancy(Index i) const {
    return machine_.ignore_occupancy ? 1 : block_.instructions[i].occupancy;
  }
  [[nodiscard]] bool alone(Index i) const {
    return block_.instructions[i].serializing && !machine_.ignore_serializing;
  }
  [[nodiscard]] Index unit(Index i) const {
    return machine_.class_named(block_.instructions[i].class_name).unit;
  }

  const Block& block_;
  const Machine& machine_;
  const std::function<void(const Schedule&)>& visit_;
  std::vector<Edge> edges_;
  Schedule cycles_;
  std::set<Schedule> seen_;
};

}  // namespace

void for_each_tight_schedule(const Block& block, const Machine& machine,
                             const std::function<void(const Schedule&)>& visit) {
  OrderEnumerator(block, machine, visit).extend(0);
}

bool keeps_edges(const Graph& graph, const Schedule& schedule) {
  return std::ranges::all_of(graph.order(), [&](Index i) {
    return std::ranges::all_of(graph.successors(i), [&](const Arc& arc) {
      return schedule[arc.node] >= schedule[i] + arc.latency;
    });
  });
}

std::optional<double> brute_force_optimum(const Block& block, const Machine& machine) {
  std::optional<double> best;
  for_each_tight_schedule(block, machine, [&](const Schedule& cycles) {
    const double cost = check(block, machine, cycles).cost;
    best = std::min(best.value_or(cost), cost);
  });
  return best;
}

}  // namespace supersched::testing
