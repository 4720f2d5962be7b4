#include "models/problem_builder.hpp"

#include "models/checked.hpp"

namespace supersched {

ProblemBuilder::ProblemBuilder(const Problem& source, Rules dropped)
    : source_(&source), copies_(source.size(), kNoNode) {
  problem_.rules = source.rules.without(dropped);
  if (!problem_.rules.within({Rule::kPins, Rule::kPinsAhead, Rule::kPipeline})) {
    throw InternalError("a derived problem would lose one of its source's rules");
  }
  problem_.kinds = source.kinds;
  problem_.reservations = source.reservations;
  problem_.capacity = source.capacity;
  problem_.from = source.from;
  if (problem_.has(Rule::kPipeline)) problem_.pipeline = source.pipeline;
  problem_.nodes.reserve(source.nodes.size() + 1);
  originals_.reserve(source.nodes.size());
  edges_.reserve(source.graph.edge_count());
}

Node& ProblemBuilder::copy(Index original) {
  SUPERSCHED_ASSERT(copies_[original] == kNoNode && count_of(originals_) == problem_.size());
  copies_[original] = problem_.size();
  originals_.push_back(original);
  problem_.instruction_count += original < source_->instruction_count ? 1 : 0;
  Node& node = problem_.nodes.emplace_back(source_->nodes[original]);
  node.pinned = node.pinned && problem_.has(Rule::kPins);
  return node;
}

Index ProblemBuilder::add(Cycle release, std::span<const Reservation> reservations) {
  SUPERSCHED_ASSERT(!problem_.has(Rule::kPipeline));
  const Index unit = reservations.empty() ? kNoUnit : reservations.front().resource;
  problem_.nodes.push_back({count_of(problem_.kinds), 0, release, false});
  problem_.kinds.push_back(
      {unit, 1, false, count_of(problem_.reservations), count_of(reservations)});
  for (const Reservation& use : reservations) problem_.reservations.push_back(use);
  return problem_.size() - 1;
}

void ProblemBuilder::copy_edges() {
  for (const Index i : originals_) {
    for (const auto [next, latency] : source_->graph.successors(i)) {
      if (copies_[next] != kNoNode) edges_.push_back({copies_[i], copies_[next], latency});
    }
  }
}

Problem ProblemBuilder::finish(std::vector<Exit> exits) {
  problem_.graph = Graph(problem_.size(), edges_);
  problem_.exits = std::move(exits);
  if (problem_.has(Rule::kPipeline)) {
    for (const Index i : source_->pinned_order) problem_.pinned_order.push_back(copies_[i]);
    for (Node& node : problem_.nodes) {
      if (node.follower != kNoNode) node.follower = copies_[node.follower];
    }
  }
  // A schedule of the source holds one of any part of it, but says nothing of added nodes.
  if (!source_->known_schedule.empty() && count_of(originals_) == problem_.size()) {
    for (const Index i : originals_) problem_.known_schedule.push_back(source_->known_schedule[i]);
  }
  return std::move(problem_);
}

}  // namespace supersched
