#include "cp/filters/greatest_delays.hpp"

#include <algorithm>

namespace supersched::cp {
namespace {

std::vector<Index> ends_of(std::span<const Edge> edges) {
  std::vector<Index> ends;
  for (const Edge& edge : edges) ends.insert(ends.end(), {edge.from, edge.to});
  return distinct(std::move(ends));
}

}  // namespace

GreatestDelays::GreatestDelays(std::span<const Edge> edges)
    : Filter("greatest delays", ends_of(edges)), edges_(edges), limits_(edges.size()) {}

/// Each deduction follows from the windows as they were given, so that it can be explained.
bool GreatestDelays::narrow(std::span<Window> windows, std::uint64_t& ticks) {
  ticks += 2 * edges_.size();
  std::ranges::transform(edges_, limits_.begin(), [&](const Edge& edge) {
    return Window{windows[edge.to].first - edge.most, windows[edge.from].last + edge.most};
  });
  for (std::size_t k = 0; k < edges_.size(); ++k) {
    Cycle& first = windows[edges_[k].from].first;
    Cycle& last = windows[edges_[k].to].last;
    first = std::max(first, limits_[k].first);
    last = std::min(last, limits_[k].last);
  }
  return true;
}

void GreatestDelays::explain(std::optional<Literal> literal, const Bounds& bounds,
                             std::vector<Literal>& reasons, std::uint64_t& ticks) {
  ticks += edges_.size();
  const bool upper = literal.value().is_upper();
  for (const Edge& edge : edges_) {
    const Literal reason = upper ? at_most(edge.from, -literal->value - edge.most)
                                 : at_least(edge.to, literal->value + edge.most);
    if ((upper ? edge.to : edge.from) == literal->node() && bounds.holds(reason))
      return reasons.push_back(reason);
  }
  throw InternalError("a deduction from a greatest delay has no explanation");
}

}  // namespace supersched::cp
