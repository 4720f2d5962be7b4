#include "cp/windows/rules.hpp"

#include <algorithm>
#include <numeric>

namespace supersched::windows {

bool narrow_by_latencies(const Problem& problem, const Tails& tails, std::span<Window> windows) {
  const std::span<const Index> order = problem.graph.order();
  for (const Index i : order) {
    for (const Arc& arc : problem.graph.predecessors(i)) {
      windows[i].first = std::max(windows[i].first, windows[arc.node].first + arc.latency);
    }
  }
  for (Index k = 0; k < count_of(problem.exits); ++k) {
    Window& exit = windows[problem.exits[k].node];
    const std::span<const Cycle> to_exit = tails.to_exit(k);
    // In locals, so that the loop need not fear to overwrite them.
    auto [first, last] = exit;
    for (Index i = 0; i < problem.size(); ++i) {
      first = std::max(first, windows[i].first + to_exit[i]);
      windows[i].last = std::min(windows[i].last, last - to_exit[i]);
    }
    exit.first = first;
  }
  for (auto i = order.rbegin(); i != order.rend(); ++i) {
    for (const Arc& arc : problem.graph.successors(*i)) {
      windows[*i].last = std::min(windows[*i].last, windows[arc.node].last - arc.latency);
    }
    if (windows[*i].first > windows[*i].last) return false;
  }
  return true;
}

bool narrow_by_cost(std::span<const Exit> exits, Cost cost_limit, std::span<Window> windows) {
  Cost slack = cost_limit - 1;
  for (const Exit& exit : exits) slack -= Cost{exit.weight} * windows[exit.node].first;
  if (slack < 0) return false;
  for (const Exit& exit : exits) {
    Window& window = windows[exit.node];
    if (Cost{exit.weight} * (window.last - window.first) > slack) {
      window.last = window.first + static_cast<Cycle>(slack / exit.weight);
    }
  }
  return true;
}

void Rules::post(Model& model, std::vector<Index> nodes, Rule rule, Gecode::PropCost cost) {
  const Posted& posted = posted_.emplace_back(Posted{std::move(nodes), std::move(rule)});
  model.post(posted.nodes, posted.rule, cost);
}

void Rules::post_latencies_and_cost(Model& model, const Tails& tails) {
  const Problem& problem = model.context().problem;
  std::vector<Index> all(problem.size());
  std::iota(all.begin(), all.end(), 0);
  post(
      model, std::move(all),
      [&](std::span<Window> windows, Cost /*cost_limit*/, std::uint64_t& ticks) {
        ticks += problem.graph.edge_count() + problem.exits.size() * problem.size() / 2;
        return narrow_by_latencies(problem, tails, windows);
      },
      Gecode::PropCost::linear(Gecode::PropCost::LO, problem.size()));

  std::vector<Index> exits;
  for (const Exit& exit : problem.exits) exits.push_back(exit.node);
  post(
      model, std::move(exits),
      [&](std::span<Window> windows, Cost cost_limit, std::uint64_t& /*ticks*/) {
        return narrow_by_cost(problem.exits, cost_limit, windows);
      },
      Gecode::PropCost::unary(Gecode::PropCost::LO));
}

void Rules::post_capacity(Model& model, std::vector<Demand> demands, int capacity) {
  std::vector<Index> nodes;
  for (const Demand& demand : demands) {
    if (nodes.empty() || nodes.back() != demand.node) nodes.push_back(demand.node);
  }
  if (nodes.size() < 2) return;
  const auto cost = Gecode::PropCost::quadratic(Gecode::PropCost::LO, count_of(nodes));
  post(
      model, std::move(nodes),
      [&hall = model.context().hall, demands = std::move(demands), capacity](
          std::span<Window> windows, Cost /*cost_limit*/, std::uint64_t& ticks) {
        return hall.narrow(demands, capacity, windows, ticks);
      },
      cost);
}

void Rules::post_resources(Model& model) {
  const Problem& problem = model.context().problem;
  for (Index resource = 0; resource < problem.resource_count(); ++resource) {
    post_capacity(model, demands_on(problem, resource), problem.capacity[resource]);
  }
}

}  // namespace supersched::windows
