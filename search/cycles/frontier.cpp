#include "search/cycles/frontier.hpp"

#include <algorithm>

#include <boost/range/algorithm_ext/erase.hpp>

namespace supersched::cycles {

Frontier::Frontier(const RankedProblem& ranked, const Problem& start)
    : ranked_(&ranked),
      now_(start.from),
      sets_(3 * ranked.words()),
      list_starts_(ranked.work_lists().size()) {
  for (Index i = 0; i < ranked.size(); ++i) {
    include(set(kRemaining), i);
    if (ranked.problem().graph.predecessors(i).empty()) include(set(kReady), i);
  }
  for (Index i = 0; i < ranked.size(); ++i) {
    const Node& node = start.nodes[ranked.original_of(i)];
    node.pinned ? issue_in(i, node.release) : delay(i, node.release);
  }
  move_to(now_);
}

Frontier::Frontier(const RankedProblem& ranked, Index node)
    : ranked_(&ranked),
      now_(0),
      sets_(3 * ranked.words()),
      list_starts_(ranked.work_lists().size()) {
  unite(set(kRemaining), ranked.closure(node));
  include(set(kReady), node);
  move_to(now_);
}

int Frontier::held(Index resource, Cycle cycle) const {
  int amount = 0;
  for (const Hold& hold : holds_) {
    if (hold.resource == resource && hold.until > cycle) amount += hold.amount;
  }
  return amount;
}

Backlog Frontier::backlog(Index resource) const {
  int units = 0;
  Cycle end = now_;
  for (const Hold& hold : holds_) {
    if (hold.resource != resource) continue;
    units += hold.amount * (hold.until - now_);
    end = std::max(end, hold.until);
  }
  if (units == 0) return {};
  const int held_before_last_cycle = units - held(resource, end - 1);
  return {units, ranked_->problem().capacity[resource] * (end - 1 - now_) - held_before_last_cycle};
}

bool Frontier::unblocked(Index node) const {
  const std::span<const Arc> before = ranked_->problem().graph.predecessors(node);
  return std::ranges::none_of(before,
                              [&](const Arc& arc) { return contains(remaining(), arc.node); });
}

void Frontier::delay(Index node, Cycle cycle) {
  if (cycle <= now_) return;
  exclude(set(kReady), node);
  if (contains(set(kDelayed), node)) {
    Cycle& release = std::ranges::find(delayed_, node, &Release::node)->cycle;
    release = std::max(release, cycle);
  } else {
    include(set(kDelayed), node);
    delayed_.push_back({node, cycle});
  }
}

void Frontier::issue_in(Index node, Cycle cycle) {
  const Problem& problem = ranked_->problem();
  exclude(set(kRemaining), node);
  exclude(set(kReady), node);
  for (const Arc& arc : problem.graph.successors(node)) {
    delay(arc.node, cycle + arc.latency);
    if (!contains(set(kDelayed), arc.node) && unblocked(arc.node)) {
      include(set(kReady), arc.node);
    }
  }
  for (const Reservation& use : problem.reservations_of(node)) {
    const Cycle until = cycle + use.offset + use.length;
    if (until <= now_) continue;
    // A hold has no start, so a reservation that begins later is one that is cancelled till then.
    if (use.offset > 0 && cycle == now_)
      holds_.push_back({use.resource, cycle + use.offset, -use.amount});
    holds_.push_back({use.resource, until, use.amount});
  }
  if (node == problem.exits[open_exit_].node) {
    paid_ += Cost{problem.exits[open_exit_++].weight} * cycle;
  }
}

void Frontier::advance(bool idle) {
  Cycle next = idle ? kNever : now_ + 1;
  if (idle) {
    for (const Release& release : delayed_) next = std::min(next, release.cycle);
    for (const Hold& hold : holds_) next = std::min(next, hold.until);
  }
  move_to(next);
}

void Frontier::move_to(Cycle cycle) {
  now_ = cycle;
  boost::remove_erase_if(holds_, [&](const Hold& hold) { return hold.until <= now_; });
  boost::remove_erase_if(delayed_, [&](const Release& release) {
    if (!contains(remaining(), release.node)) return true;
    if (release.cycle > now_) return false;
    exclude(set(kDelayed), release.node);
    if (unblocked(release.node)) include(set(kReady), release.node);
    return true;
  });
  const std::span<const WorkList> lists = ranked_->work_lists();
  for (Index k = ranked_->first_list(open_exit_); k < count_of(lists); ++k) {
    lists[k].skip_issued(list_starts_[k], remaining());
  }
}

}  // namespace supersched::cycles
