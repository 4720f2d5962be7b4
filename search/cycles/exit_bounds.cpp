#include "search/cycles/exit_bounds.hpp"

#include <algorithm>

namespace supersched::cycles {

ExitBounds::ExitBounds(const RankedProblem& ranked)
    : ranked_(&ranked),
      cycles_(ranked.exit_count()),
      by_list_(ranked.work_lists().size()),
      witnesses_(ranked.words()) {}

Cycle ExitBounds::implied_by_previous(const Frontier& frontier, Index exit) const {
  if (exit == frontier.open_exit()) return frontier.now();
  return cycles_[exit - 1] + ranked_->tails(exit)[ranked_->problem().exits[exit - 1].node];
}

Cycle ExitBounds::first_cycle(const Frontier& frontier, Index exit, Cycle known,
                              std::uint64_t& ticks) {
  const std::span<const Cycle> tails = ranked_->tails(exit);
  for (const Release& release : frontier.delayed()) {
    known = std::max(known, release.cycle + tails[release.node]);
  }
  ticks += 2 + frontier.delayed().size() / 2;
  Cycle distance = known - frontier.now();
  for (Index k = ranked_->first_list(exit); k < ranked_->first_list(exit + 1); ++k) {
    const WorkList& list = ranked_->work_lists()[k];
    const Cycle before = distance;
    distance = list.distance(frontier.list_start(k), frontier.remaining(),
                             frontier.backlog(list.resource()), distance, ticks);
    by_list_[k] = distance > before ? distance : 0;
  }
  return frontier.now() + distance;
}

Cost ExitBounds::compute(const Frontier& frontier, std::uint64_t& ticks) {
  cost_ = 0;
  for (Index k = frontier.open_exit(); k < ranked_->exit_count(); ++k) {
    const Weight weight = ranked_->problem().exits[k].weight;
    cycles_[k] = implied_by_previous(frontier, k);
    if (weight > 0) cycles_[k] = first_cycle(frontier, k, cycles_[k], ticks);
    cost_ += Cost{weight} * cycles_[k];
  }
  return cost_;
}

bool ExitBounds::at_least(const Frontier& frontier, Cost cost, std::uint64_t& ticks) {
  const Index exit = frontier.open_exit();
  const Weight weight = ranked_->weight_from(exit);
  if (exit + 1 < ranked_->exit_count() || Cost{weight} * frontier.now() >= cost || weight == 0 ||
      cost >= Cost{weight} * limits::kSerialLength) {
    return compute(frontier, ticks) >= cost;
  }
  const auto last_affordable = static_cast<Cycle>((cost - 1) / weight);
  cycles_[exit] = first_cycle(frontier, exit, last_affordable, ticks);
  cost_ = Cost{weight} * cycles_[exit];
  return cycles_[exit] > last_affordable;
}

void ExitBounds::explain_exit(const Frontier& frontier, Index exit, Reason& reason) {
  const Cycle cycle = cycles_[exit];
  const std::span<const Cycle> tails = ranked_->tails(exit);
  for (const Release& release : frontier.delayed()) {
    if (release.cycle + tails[release.node] >= cycle) {
      reason.releases.push_back({release.node, cycle - tails[release.node]});
      return;
    }
  }
  const Cycle distance = cycle - frontier.now();
  Index k = ranked_->first_list(exit);
  while (by_list_[k] < distance) ++k;
  const WorkList& list = ranked_->work_lists()[k];
  const WorkList::Proof proof = list.prove(frontier.list_start(k), frontier.remaining(),
                                           frontier.backlog(list.resource()), distance, witnesses_);
  if (proof.needs_backlog) reason.holds |= ResourceSet{1} << list.resource();
}

void ExitBounds::explain(const Frontier& frontier, Cost cost, Reason& reason) {
  reason.clear();
  clear(witnesses_);
  reason.cost = cost_;
  const Index first = frontier.open_exit();
  if (const Weight weight = ranked_->weight_from(first);
      first + 1 == ranked_->exit_count() && weight > 0) {
    // Proving no more than is needed takes fewer nodes.
    cycles_[first] -= static_cast<Cycle>(
        std::min<Cost>((cost_ - cost) / weight, cycles_[first] - frontier.now()));
    reason.cost = Cost{weight} * cycles_[first];
  }
  for (Index k = first; k < ranked_->exit_count(); ++k) {
    if (cycles_[k] > implied_by_previous(frontier, k)) {
      explain_exit(frontier, k, reason);
    } else if (k == first) {
      include(witnesses_, ranked_->problem().exits[k].node);
    }
  }
  // A witness's descendants need no release of their own.
  for (Index node = first_from(witnesses_, 0); node != kNoNode;
       node = first_from(witnesses_, node)) {
    reason.releases.push_back({node, frontier.now()});
    const NodeSet implied = ranked_->closure(node);
    for (std::size_t w = word_of(node); w < witnesses_.size(); ++w) witnesses_[w] &= ~implied[w];
  }
}

}  // namespace supersched::cycles
