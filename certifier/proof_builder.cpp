#include "certifier/proof_builder.hpp"

#include <algorithm>
#include <array>

#include "certifier/replay.hpp"
#include "cp/filters/capacity.hpp"
#include "models/checked.hpp"

namespace supersched::certifier {
namespace {

/// A few milliseconds are granted whatever the time, so that a bound always gets some proof.
constexpr std::uint64_t kTicksBeforeTimeCounts = 1 << 20;

/// In a replay that counts cycles from one node's, this is the bound of a side that has none.
constexpr Cycle kUnbounded = -kNever / 2;

cp::Bounds bounds_at_start(const Problem& problem) {
  cp::Bounds bounds;
  const Cycle horizon = problem.horizon();
  for (const Node& node : problem.nodes) {
    bounds.by_side.push_back(node.release);
    bounds.by_side.push_back(node.pinned ? -node.release : -horizon);
  }
  return bounds;
}

std::vector<Edge> edges_of(const Claim& claim) {
  if (claim.edge) return {*claim.edge};
  std::vector<Edge> edges;
  edges.reserve(claim.swap.size());
  for (const auto [early, late] : claim.swap) edges.push_back({early, late, 0});
  return edges;
}

/// Cycles are counted from the source's.
std::array<Literal, 3> opposite_of(const Edge& edge) {
  return {cp::at_least(edge.from, 0), cp::at_most(edge.from, 0),
          cp::at_most(edge.to, edge.latency - 1)};
}

class ProofBuilder {
 public:
  ProofBuilder(const Problem& problem, std::span<const Claim> claims, std::span<const Index> order,
               std::optional<Cost> bound, Budget& budget)
      : claims_(claims),
        budget_(&budget),
        network_(problem, order, count_of(claims)),
        known_(network_, bounds_at_start(problem), bound),
        relative_(network_, {std::vector(network_.links.size(), kUnbounded)}, std::nullopt) {}

  /// The steps' lemmas are given as indices of claims, and the last lemma comes first.
  bool find_lemmas(std::vector<Proof::Lemma>& lemmas, std::vector<Index>& their_claims) {
    for (Index side = 0; side < count_of(network_.links); ++side) known_.wake(side);
    known_.settle();
    std::vector<Index> first_moves;
    for (Index k = 0; !known_.contradicted(); ++k) {
      if (k == count_of(claims_)) throw InternalError("a proof's claims lead to no contradiction");
      if (out_of_time()) return false;
      first_moves.push_back(known_.move_count());
      adopt(k);
    }
    for (Index k = count_of(first_moves) - 1; k >= 0; --k) {
      const Claim& claim = claims_[k];
      if (known_.undo_to(first_moves[k])) {
        known_.need(claim.nogood);
        network_.needed[k] = 1;
      }
      for (const Edge& edge : edges_of(claim)) network_.remove(edge);
      if (network_.needed[k] == 0) continue;
      Proof::Lemma& lemma = lemmas.emplace_back();
      their_claims.push_back(k);
      if (!show(claim, lemma)) return false;
    }
    return true;
  }

 private:
  struct TakenStep {
    cp::Hint hint;
    Index first_move;
  };

  void adopt(Index k) {
    const Claim& claim = claims_[k];
    if (claim.nogood.size() > 1) return;
    const std::vector<Edge> edges = edges_of(claim);
    if (edges.empty()) known_.apply(claim.nogood);
    for (const Edge& edge : edges) {
      network_.add(edge, k);
      known_.wake(cp::at_least(edge.from, 0).side);
      known_.wake(cp::at_most(edge.to, 0).side);
    }
    known_.settle();
  }

  /// False if the time is up first.
  bool show(const Claim& claim, Proof::Lemma& lemma) {
    lemma = {.edge = claim.edge, .swap = claim.swap};
    if (claim.edge) return refute(relative_, opposite_of(*claim.edge), {}, lemma.steps);
    if (!claim.swap.empty()) {
      need_distances(claim.swap);
      return !out_of_time();
    }
    for (const Literal literal : claim.nogood) {
      literal.is_upper() ? lemma.by.push_back({literal.node(), -literal.value})
                         : lemma.from.push_back({literal.node(), literal.value});
    }
    return refute(known_, claim.nogood, claim.hints, lemma.steps);
  }

  /// The checker will ask how far the twins of an edge's ends are from each other and from the
  /// ends.
  void need_distances(std::span<const Proof::Pair> swap) {
    const Graph& graph = network_.problem.graph;
    std::vector<Index> twin = cp::first_nodes(graph.size());  // One that stays is its own.
    for (const auto [early, late] : swap) {
      twin[early] = late;
      twin[late] = early;
    }
    for (const auto [early, late] : swap) {
      for (const auto [to, latency] : graph.successors(late)) {
        need_if_true({early, to, latency});
        if (twin[to] != to) need_if_true({early, twin[to], latency});
      }
      for (const auto [from, latency] : graph.predecessors(early)) {
        need_if_true({from, late, latency});
        if (twin[from] != from) need_if_true({twin[from], late, latency});
      }
    }
  }

  void need_if_true(const Edge& edge) {
    for (const Literal literal : opposite_of(edge)) relative_.assume(literal);
    relative_.settle();
    const bool has_path = relative_.contradicted();
    relative_.undo_to(0);
    const Cycle last = known_.bounds().last(edge.from);
    const std::array windows{cp::at_most(edge.from, last),
                             cp::at_least(edge.to, last + edge.latency)};
    if (!has_path && known_.bounds().holds(windows[1])) known_.need(windows);
  }

  /// Finds the steps from the assumptions to a contradiction. False if the time is up first.
  bool refute(Replay& replay, std::span<const Literal> assumptions, std::span<const cp::Hint> hints,
              std::vector<Proof::Step>& steps) {
    const Index first_move = replay.move_count();
    for (const Literal literal : assumptions) replay.assume(literal);
    replay.settle();
    taken_.clear();
    for (const cp::Hint& hint : hints) take(replay, hint);
    while (!replay.contradicted()) {
      if (out_of_time()) return false;
      // The last assumption holds one end of a window, and overloads push the other end past it.
      if (!hints.empty() || assumptions.empty() ||
          !take_overload(replay, assumptions.back().negated().side))
        throw InternalError("a proof's claim does not follow from those before it");
    }
    keep_needed_steps(replay, steps);
    replay.undo_to(first_move);
    return !out_of_time();
  }

  /// False if it narrows nothing.
  bool take(Replay& replay, const cp::Hint& hint) {
    if (replay.contradicted()) return false;
    const Index first_move = replay.move_count();
    hint.entry == cp::Hint::kNoEntry ? replay.apply(hint.overload)
                                     : replay.apply(claims_[hint.entry].nogood);
    if (replay.move_count() == first_move && !replay.contradicted()) return false;
    replay.settle();
    taken_.push_back({hint, first_move});
    return true;
  }

  bool take_overload(Replay& replay, Index side) {
    const cp::Bounds& bounds = replay.bounds();
    const auto is_bounded = [&](const Demand& demand) {
      return bounds.first(demand.node) > kUnbounded && bounds.last(demand.node) < -kUnbounded;
    };
    const Index resources = network_.problem.resource_count();
    // The resource that served last is the likeliest.
    for (Index tried = 0; tried < resources; ++tried, resource_ = (resource_ + 1) % resources) {
      std::vector<Demand> demands;
      std::ranges::copy_if(network_.demands[resource_], std::back_inserter(demands), is_bounded);
      if (demands.empty()) continue;
      cp::Capacity capacity(std::move(demands), network_.problem.capacity[resource_], hall_);
      const std::optional<cp::Overload> overload = capacity.find_overload(bounds, side, ticks_);
      if (overload && take(replay, {.overload = *overload})) return true;
    }
    return false;
  }

  void keep_needed_steps(Replay& replay, std::vector<Proof::Step>& steps) {
    for (auto step = taken_.rbegin(); step != taken_.rend(); ++step) {
      if (!replay.undo_to(step->first_move)) continue;
      const auto& [entry, overload] = step->hint;
      if (entry == cp::Hint::kNoEntry) {
        replay.need(overload);
        steps.emplace_back(
            Proof::Interval{overload.resource, overload.interval.first, overload.interval.last});
      } else {
        replay.need(claims_[entry].nogood);
        network_.needed[entry] = 1;
        steps.emplace_back(entry);
      }
    }
    std::ranges::reverse(steps);
  }

  bool out_of_time() {
    ticks_ += known_.take_ticks() + relative_.take_ticks();
    return ticks_ > kTicksBeforeTimeCounts && budget_->out_of_time();
  }

  std::span<const Claim> claims_;
  Budget* budget_;
  Network network_;
  Replay known_;
  Replay relative_;  // It shows edges.
  std::vector<TakenStep> taken_;
  HallIntervals hall_;
  Index resource_ = 0;
  std::uint64_t ticks_ = 0;
};

}  // namespace

std::optional<Proof> build_proof(const Problem& problem, std::span<const Claim> claims,
                                 std::span<const Index> order, Cost bound, Budget& budget) {
  Proof proof{bound < kInfiniteCost ? std::optional(bound) : std::nullopt};
  if (claims.empty()) return proof;
  std::vector<Index> kept;
  if (!ProofBuilder(problem, claims, order, proof.bound, budget).find_lemmas(proof.lemmas, kept))
    return std::nullopt;
  std::ranges::reverse(proof.lemmas);
  std::ranges::reverse(kept);
  for (Proof::Lemma& lemma : proof.lemmas) {
    if (!lemma.swap.empty() && proof.order.empty()) proof.order.assign(order.begin(), order.end());
    for (Proof::Step& step : lemma.steps) {
      if (Index* const claim = std::get_if<Index>(&step))
        *claim = static_cast<Index>(std::ranges::lower_bound(kept, *claim) - kept.begin());
    }
  }
  return proof;
}

}  // namespace supersched::certifier
