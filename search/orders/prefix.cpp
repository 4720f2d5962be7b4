#include "search/orders/prefix.hpp"

#include <algorithm>
#include <random>

namespace supersched::orders {

Facts::Facts(const RankedProblem& ranked_problem)
    : ranked(ranked_problem), problem(ranked.problem()), exit_number(problem.size()) {
  for (Index k = 0; k < ranked.exit_count(); ++k) exit_number[problem.exits[k].node] = k;
  std::minstd_rand random(1);  // NOLINT(cert-msc51-cpp): the same input gives the same search.
  for (Index node = 0; node < problem.size(); ++node) {
    timings.push_back(&timing_of(problem, node));
    hashes.push_back(random() * 0x9e3779b97f4a7c15);
    if (timing(node).in_order) {
      least_first_write = std::min(least_first_write, timing(node).first_write);
    }
  }
}

Prefix::Prefix(const Facts& facts, NodeSet nodes)
    : facts_(&facts),
      state_(*facts.problem.pipeline),
      remaining_(nodes.begin(), nodes.end()),
      available_(nodes.size()),
      progress_(facts.problem.size()) {
  std::vector<Index> roots;
  for_each_member(nodes, [&](Index node) {
    hash_ ^= facts.hashes[node];
    if (progress_[node].waiting == 0) roots.push_back(node);
    for (const Arc& arc : facts.problem.graph.successors(node)) ++progress_[arc.node].waiting;
  });
  while (!contains(nodes, facts.problem.exits[open_exit_].node)) ++open_exit_;
  for (const Index node : roots) make_available(node);
  find_moves(kNoNode);
}

Cycle Prefix::after_latencies(std::span<const Cycle> tails, Cycle known,
                              std::uint64_t& ticks) const {
  for (const Move& move : moves_) known = std::max(known, move.cycle + tails[move.node]);
  for (const Index i : delayed_) known = std::max(known, release(i) + tails[i]);
  ticks += 2 + (moves_.size() + delayed_.size()) / 2;
  return known;
}

Backlog Prefix::backlog(Index resource) const {
  const Pipeline& pipeline = *facts_->problem.pipeline;
  if (resource == count_of(pipeline.resources)) {
    return {state_.now() == now_ ? pipeline.width - state_.slots() : 0};
  }
  const Pipeline::Resource& units = pipeline.resources[resource];
  const auto free_from = state_.free_from().subspan(units.first, units.count);
  const Cycle all_held = std::max(free_from.front(), now_);
  const auto held = std::ranges::count_if(free_from, [&](Cycle c) { return c > all_held; });
  return {(all_held - now_) * units.count + static_cast<int>(held)};
}

void Prefix::play(Move move, Picks picks) {
  state_.issue(facts_->timing(move.node), move.cycle, picks);
  exclude(available_, move.node);
  finish(move.node, move.cycle);
  find_moves(facts_->problem.nodes[move.node].follower);
}

// NOLINTBEGIN(misc-no-recursion): only along a chain of markers.
void Prefix::finish(Index node, Cycle cycle) {
  exclude(remaining_, node);
  hash_ ^= facts_->hashes[node];
  if (const Exit& exit = facts_->problem.exits[open_exit_]; exit.node == node) {
    paid_ += Cost{exit.weight} * cycle;
    ++open_exit_;
  }
  for (const Arc& arc : facts_->problem.graph.successors(node)) {
    Progress& next = progress_[arc.node];
    next.release = std::max(next.release, cycle + arc.latency);
    if (next.release > now_ && !next.delayed) {
      next.delayed = true;
      delayed_.push_back(arc.node);
    }
    if (--next.waiting == 0) make_available(arc.node);
  }
}

void Prefix::make_available(Index node) {
  if (facts_->problem.is_real(node)) {
    include(available_, node);
  } else {
    finish(node, progress_[node].release);
  }
}
// NOLINTEND(misc-no-recursion)

void Prefix::find_moves(Index forced) {
  moves_.clear();
  now_ = kNever;
  for_each_member(available_, [&](Index node) {
    if (forced != kNoNode && node != forced) return;
    const Cycle cycle = state_.first_cycle(facts_->timing(node), release(node));
    moves_.push_back({node, cycle});
    now_ = std::min(now_, cycle);
  });
  std::erase_if(delayed_, [&](Index node) {
    progress_[node].delayed = release(node) > now_ && contains(remaining_, node);
    return !progress_[node].delayed;
  });
}

}  // namespace supersched::orders
