#include "cp/filters/latencies.hpp"

#include <algorithm>

namespace supersched::cp {

Latencies::Latencies(const Problem& problem, const Tails& tails)
    : Filter("latencies", {problem.graph.order().begin(), problem.graph.order().end()}),
      problem_(&problem),
      tails_(&tails) {}

bool Latencies::narrow(std::span<Window> windows, std::uint64_t& ticks) {
  const Graph& graph = problem_->graph;
  const std::vector<Exit>& exits = problem_->exits;
  for (bool again = true; std::exchange(again, false);) {
    ticks += graph.edge_count() + exits.size() * windows.size() / 4;
    for (const Index i : nodes) {
      Cycle first = windows[i].first;
      for (const Arc& arc : graph.predecessors(i))
        first = std::max(first, windows[arc.node].first + arc.latency);
      windows[i].first = first;
    }
    for (Index k = 0; k < count_of(exits); ++k) {
      Window& exit = windows[exits[k].node];
      const std::span<const Cycle> to_exit = tails_->to_exit(k);
      // These are locals so that the compiler can vectorize the loop.
      auto [first, last] = exit;
      for (std::size_t i = 0; i < windows.size(); ++i) {
        first = std::max(first, windows[i].first + to_exit[i]);
        windows[i].last = std::min(windows[i].last, last - to_exit[i]);
      }
      again = again || first > exit.first;
      exit.first = first;
    }
    for (auto i = nodes.rbegin(); i != nodes.rend(); ++i) {
      Cycle last = windows[*i].last;
      for (const Arc& arc : graph.successors(*i))
        last = std::min(last, windows[arc.node].last - arc.latency);
      windows[*i].last = last;
    }
  }
  return true;
}

std::optional<Literal> Latencies::implier(Literal literal, const Bounds& bounds) const {
  const Index node = literal.node();
  const auto from = [&](Index other, Cycle distance) -> std::optional<Literal> {
    const Literal reason{2 * other + literal.side % 2, literal.value - distance};
    if (distance < 0 || other == node || !bounds.holds(reason)) return std::nullopt;
    return reason;
  };
  // An exit's deadline explains many nodes' at once, which keeps nogoods short.
  const std::vector<Exit>& exits = problem_->exits;
  for (Index k = 0; literal.is_upper() && k < count_of(exits); ++k) {
    if (const auto reason = from(exits[k].node, tails_->to_exit(k)[node])) return reason;
  }
  for (const Arc& arc :
       literal.is_upper() ? problem_->graph.successors(node) : problem_->graph.predecessors(node)) {
    if (const auto reason = from(arc.node, arc.latency)) return reason;
  }
  if (literal.is_upper()) return std::nullopt;
  const auto exit = std::ranges::find(exits, node, &Exit::node);
  for (Index i = 0; exit != exits.end() && i < problem_->size(); ++i) {
    if (const auto reason = from(i, tails_->to_exit(exit - exits.begin())[i])) return reason;
  }
  return std::nullopt;
}

void Latencies::explain(std::optional<Literal> literal, const Bounds& bounds,
                        std::vector<Literal>& reasons, std::uint64_t& ticks) {
  ticks += 8 + problem_->exits.size();
  reasons.push_back(implier(literal.value(), bounds).value());
}

}  // namespace supersched::cp
