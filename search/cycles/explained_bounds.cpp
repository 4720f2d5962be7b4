#include "search/cycles/explained_bounds.hpp"

#include <algorithm>

#include "bounds/prover.hpp"

namespace supersched::cycles {

ExplainedBounds::ExplainedBounds(const RankedProblem& ranked, const Settings& settings)
    : OpenExitBounds(ranked), witnesses_(ranked.words()) {
  if (settings.uses(kGapPacking, ranked.problem())) packings_ = GapPacking::find_all(ranked);
}

bool ExplainedBounds::refutes(const Frontier& frontier, Cost cost, Reason& reason,
                              std::uint64_t& ticks) {
  if (!at_least(frontier, cost, ticks))
    return !packings_.empty() && refutes_by_packing(frontier, cost, reason, ticks);
  explain(frontier, cost, reason);
  return true;
}

bool ExplainedBounds::refutes_by_packing(const Frontier& frontier, Cost cost, Reason& reason,
                                         std::uint64_t& ticks) {
  const Weight weight = ranked_->weight_from(frontier.open_exit());
  if (frontier.open_exit() + 1 != ranked_->exit_count() || weight == 0) return false;
  const Cycle too_late = cycles_to_pay(cost, weight);
  for (const GapPacking& packing : packings_) {
    if (!packing.is_late(frontier, too_late - 1, witnesses_, ticks)) continue;
    reason.clear();
    reason.cost = Cost{weight} * too_late;
    if (frontier.held(packing.resource(), frontier.now()) > 0)
      reason.holds = ResourceSet{1} << packing.resource();
    release_witnesses(frontier, reason);
    return true;
  }
  return false;
}

void ExplainedBounds::explain_exit(const Frontier& frontier, Index exit, Reason& reason) {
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

void ExplainedBounds::explain(const Frontier& frontier, Cost cost, Reason& reason) {
  reason.clear();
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
  release_witnesses(frontier, reason);
}

/// It leaves none behind. A witness's descendants need no release of their own.
void ExplainedBounds::release_witnesses(const Frontier& frontier, Reason& reason) {
  for (Index node = first_from(witnesses_, 0); node != kNoNode;
       node = first_from(witnesses_, node)) {
    reason.releases.push_back({node, frontier.now()});
    const NodeSet implied = ranked_->closure(node);
    for (std::size_t w = word_of(node); w < witnesses_.size(); ++w) witnesses_[w] &= ~implied[w];
  }
}

}  // namespace supersched::cycles
