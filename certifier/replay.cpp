#include "certifier/replay.hpp"

#include <algorithm>

#include "bounds/urgency.hpp"

namespace supersched::certifier {
namespace {

Index first_side(Index node) { return cp::at_least(node, 0).side; }
Index last_side(Index node) { return cp::at_most(node, 0).side; }

/// The cycles of the interval that a reservation takes if its node issues in `cycle`.
Cycle overlap(const Reservation& use, Cycle cycle, Window interval) {
  const Cycle start = cycle + use.offset;
  return std::max(
      0, std::min(start + use.length - 1, interval.last) - std::max(start, interval.first) + 1);
}

}  // namespace

Network::Network(const Problem& its_problem, std::span<const Index> order, Index claims)
    : problem(its_problem), links(2 * problem.nodes.size()), sweep(links.size()), needed(claims) {
  for (Index place = 0; place < problem.size(); ++place) {
    const Index i = order[place];
    sweep[place] = first_side(i);
    sweep[sweep.size() - 1 - place] = last_side(i);
    for (const Arc& arc : problem.graph.successors(i)) add({i, arc.node, arc.latency}, kNoClaim);
  }
  place_in_sweep = places_in(sweep);
  for (Index resource = 0; resource < problem.resource_count(); ++resource)
    demands.push_back(demands_on(problem, resource));
}

void Network::add(const Edge& edge, Index claim) {
  links[first_side(edge.from)].push_back({first_side(edge.to), edge.latency, claim});
  links[last_side(edge.to)].push_back({last_side(edge.from), edge.latency, claim});
}

void Network::remove(const Edge& edge) {
  links[first_side(edge.from)].pop_back();
  links[last_side(edge.to)].pop_back();
}

Replay::Replay(Network& network, cp::Bounds start, std::optional<Cost> limit)
    : network_(&network),
      limit_(limit),
      bounds_(std::move(start)),
      latest_(network.links.size(), kNoMove),
      awake_(network.links.size()) {}

void Replay::raise(Literal literal, Reason reason) {
  if (bounds_.holds(literal) || contradicted()) return;
  const Cycle before = std::exchange(bounds_.by_side[literal.side], literal.value);
  moves_.push_back(
      {{literal.side, before}, std::exchange(latest_[literal.side], move_count()), reason});
  wake(literal.side);
  if (bounds_.holds(literal.negated())) empty_side_ = literal.side;
}

void Replay::pass_on(std::size_t first, std::size_t end) {
  for (std::size_t place = first == 0 ? awake_.find_first() : awake_.find_next(first - 1);
       place < end && !contradicted(); place = awake_.find_next(place)) {
    awake_.reset(place);
    const Index side = network_->sweep[place];
    const Cycle bound = bounds_.by_side[side];
    for (const auto [next, latency, claim] : network_->links[side]) {
      if (!bounds_.holds({next, bound + latency}))
        raise({next, bound + latency}, {Reason::kEdge, {side, latency, claim}});
    }
    ticks_ += 1 + network_->links[side].size();
  }
}

void Replay::apply_cost(Cost limit) {
  const std::vector<Exit>& exits = network_->problem.exits;
  Cost spare = limit - 1;
  for (const auto [node, weight] : exits) spare -= Cost{weight} * bounds_.first(node);
  for (const auto [node, weight] : exits) {
    const Cycle first = bounds_.first(node);
    if (weight == 0 || Cost{weight} * (bounds_.last(node) - first) <= spare) continue;
    raise(cp::at_most(node, spare < 0 ? first - 1 : first + static_cast<Cycle>(spare / weight)),
          {Reason::kCost});
  }
  ticks_ += exits.size();
}

void Replay::settle() {
  const std::size_t nodes = network_->problem.nodes.size();
  pass_on(0, nodes);
  if (limit_) apply_cost(*limit_);
  pass_on(nodes, 2 * nodes);
}

void Replay::apply(std::span<const Literal> nogood) {
  const auto holds = [&](Literal literal) { return bounds_.holds(literal); };
  const auto open = std::ranges::find_if_not(nogood, holds);
  if (open == nogood.end()) {
    refuted_directly_ = true;
  } else if (std::all_of(open + 1, nogood.end(), holds)) {
    assume(open->negated());
  }
  ticks_ += nogood.size();
}

Cycle Replay::least_overlap(const Demand& demand, Window interval) const {
  return std::min(overlap(demand.use, bounds_.first(demand.node), interval),
                  overlap(demand.use, bounds_.last(demand.node), interval));
}

void Replay::apply(const cp::Overload& overload) {
  const Window interval = overload.interval;
  const std::span<const Demand> demands = network_->demands[overload.resource];
  std::int64_t spare = std::int64_t{network_->problem.capacity[overload.resource]} *
                       (interval.last - interval.first + 1);
  for (const Demand& demand : demands)
    spare -= std::int64_t{demand.use.amount} * least_overlap(demand, interval);
  ticks_ += 4 * demands.size();
  refuted_directly_ = spare < 0;
  for (std::size_t k = 0; k < demands.size() && !contradicted();) {
    // A serializing instruction may have two demands in a row.
    const Index node = demands[k].node;
    const std::size_t own_start = k;
    std::int64_t room = spare;
    for (; k < demands.size() && demands[k].node == node; ++k)
      room += std::int64_t{demands[k].use.amount} * least_overlap(demands[k], interval);
    const auto overloads = [&](Cycle cycle) {
      std::int64_t load = 0;
      for (const Demand& own : demands.subspan(own_start, k - own_start))
        load += std::int64_t{own.use.amount} * overlap(own.use, cycle, interval);
      return load > room;
    };
    Window window{bounds_.first(node), bounds_.last(node)};
    for (; window.first <= window.last && overloads(window.first); ++ticks_) ++window.first;
    for (; window.first <= window.last && overloads(window.last); ++ticks_) --window.last;
    raise(cp::at_least(node, window.first), {Reason::kInterval});
    raise(cp::at_most(node, window.last), {Reason::kInterval});
  }
}

void Replay::need(Literal literal) {
  Index move = latest_[literal.side];
  while (move != kNoMove && moves_[move].before.value >= literal.value)
    move = moves_[move].previous;
  if (move != kNoMove) moves_[move].needed = std::max(moves_[move].needed, literal.value);
}

void Replay::need(std::span<const Literal> nogood) {
  for (const Literal literal : nogood) {
    if (bounds_.holds(literal)) need(literal);
  }
}

void Replay::need(const cp::Overload& overload) {
  const auto [first, last] = overload.interval;
  for (const Demand& demand : network_->demands[overload.resource]) {
    const Cycle cycles = least_overlap(demand, overload.interval);
    if (cycles == 0) continue;
    // These are the widest bounds that still force that overlap.
    need(cp::at_least(demand.node, first + cycles - demand.use.length - demand.use.offset));
    need(cp::at_most(demand.node, last + 1 - cycles - demand.use.offset));
  }
}

bool Replay::undo_to(Index move) {
  bool directly_needed = std::exchange(refuted_directly_, false);
  if (const std::optional<Index> side = std::exchange(empty_side_, std::nullopt)) {
    const Literal other{*side ^ 1, bounds_.by_side[*side ^ 1]};
    need(other);
    need(other.negated());
  }
  for (awake_.reset(); move_count() > move; moves_.pop_back()) {
    const auto& [before, previous, reason, needed] = moves_.back();
    bounds_.by_side[before.side] = before.value;
    latest_[before.side] = previous;
    if (needed == kNotNeeded) continue;
    switch (reason.kind) {
      case Reason::kInterval:
        need(before);  // A window is narrowed only from its end.
        [[fallthrough]];
      case Reason::kGiven:
        directly_needed = true;
        break;
      case Reason::kEdge:
        need(Literal{reason.source.side, needed - reason.source.latency});
        if (reason.source.claim != kNoClaim) network_->needed[reason.source.claim] = 1;
        break;
      case Reason::kCost:
        for (const auto [node, weight] : network_->problem.exits) {
          if (weight > 0 && node != before.node()) need(cp::at_least(node, bounds_.first(node)));
        }
        break;
    }
  }
  return directly_needed;
}

}  // namespace supersched::certifier
