#include "cp/filters/cost_limit.hpp"

#include <algorithm>

namespace supersched::cp {
namespace {

std::vector<Index> nodes_of(std::span<const Exit> exits) {
  std::vector<Index> nodes(exits.size());
  std::ranges::transform(exits, nodes.begin(), &Exit::node);
  return nodes;
}

}  // namespace

CostLimit::CostLimit(std::span<const Exit> exits, Cost limit, std::span<const Cycle> heads)
    : Filter("the cost limit", nodes_of(exits)), exits_(exits), limit_(limit), heads_(heads) {}

bool CostLimit::narrow(std::span<Window> windows, std::uint64_t& /*ticks*/) {
  Cost slack = limit_ - 1;
  for (const Exit& exit : exits_) slack -= Cost{exit.weight} * windows[exit.node].first;
  if (slack < 0) return false;
  for (const Exit& exit : exits_) {
    Window& window = windows[exit.node];
    if (Cost{exit.weight} * (window.last - window.first) > slack) {
      window.last = window.first + static_cast<Cycle>(slack / exit.weight);
    }
  }
  return true;
}

void CostLimit::explain(std::optional<Literal> literal, const Bounds& bounds,
                        std::vector<Literal>& reasons, std::uint64_t& ticks) {
  ticks += 6 * exits_.size();
  const Index late = literal ? literal->node() : kNoNode;
  Cost excess = -limit_;
  for (const auto [node, weight] : exits_) {
    excess += Cost{weight} * (node == late ? literal->negated().value : bounds.first(node));
  }
  // The excess pays for weaker reasons, which make a nogood apply more often.
  for (auto exit = exits_.rbegin(); exit != exits_.rend(); ++exit) {
    const auto [node, weight] = *exit;
    if (node == late || weight == 0) continue;
    const auto given_up =
        static_cast<Cycle>(std::min<Cost>(bounds.first(node) - heads_[node], excess / weight));
    excess -= Cost{weight} * given_up;
    reasons.push_back(at_least(node, bounds.first(node) - given_up));
  }
}

}  // namespace supersched::cp
