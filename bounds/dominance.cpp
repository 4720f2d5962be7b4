#include "bounds/dominance.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "bounds/critical_path.hpp"
#include "bounds/edge_lengthening.hpp"
#include "bounds/node_set.hpp"
#include "bounds/urgency.hpp"
#include "models/checked.hpp"

namespace supersched {
namespace {

/// Past this, the distance matrix would take over 64 MB.
constexpr Index kMostNodes = 4096;
/// Filling it takes up to nodes x edges steps, and cannot be interrupted.
constexpr std::int64_t kMostNodesTimesEdges = 1 << 27;
/// Look-alikes are close in rank, so after this many misses a node is unlikely to have another.
constexpr int kMostFailures = 16;

/// Longest paths in a graph that gains edges, all of which run up the ranking.
class GrowingGraph {
 public:
  GrowingGraph(const Problem& problem, std::span<const Index> ranking)
      : size_(problem.size()),
        rank_(places_in(ranking)),
        successors_(size_),
        distance_(size_ * size_, kNoPath) {
    for (auto i = ranking.rbegin(); i != ranking.rend(); ++i) {
      const std::span<const Arc> arcs = problem.graph.successors(*i);
      successors_[*i].assign(arcs.begin(), arcs.end());
      refresh(*i);
    }
  }

  [[nodiscard]] Index rank(Index node) const { return rank_[node]; }
  /// It may fall short until `from` is refreshed.
  [[nodiscard]] Cycle distance(Index from, Index to) const { return distance_[from * size_ + to]; }

  void add(Index from, Arc arc) {
    successors_[from].push_back(arc);
    follow(from, arc);
  }

  /// Recomputes a node's distances from its successors', and drops its edges that others imply.
  /// Gives the effort.
  std::uint64_t refresh(Index node) {
    std::vector<Arc>& arcs = successors_[node];
    std::ranges::sort(arcs, {},
                      [&](const Arc& arc) { return std::pair(rank_[arc.node], -arc.latency); });
    std::fill_n(&distance_[node * size_], size_, kNoPath);
    distance_[node * size_ + node] = 0;
    std::vector<Arc> kept;
    for (const Arc& arc : arcs) {
      if (distance(node, arc.node) >= arc.latency) continue;
      kept.push_back(arc);
      follow(node, arc);
    }
    arcs = std::move(kept);
    return 20 + (1 + arcs.size()) * size_ / 8;
  }

  [[nodiscard]] Graph graph() const {
    std::vector<Edge> edges;
    for (Index i = 0; i < count_of(successors_); ++i) {
      for (const Arc& arc : successors_[i]) edges.push_back({i, arc.node, arc.latency});
    }
    return {count_of(successors_), edges};
  }

 private:
  void follow(Index from, Arc arc) {
    Cycle* const row = &distance_[from * size_];
    const Cycle* const onward = &distance_[arc.node * size_];
    for (std::size_t k = 0; k < size_; ++k) row[k] = std::max(row[k], onward[k] + arc.latency);
  }

  std::size_t size_;
  std::vector<Index> rank_;
  std::vector<std::vector<Arc>> successors_;
  std::vector<Cycle> distance_;
};

using Pair = Swaps::Pair;

/// Grows one pair into a set of pairs whose swap keeps every edge.
class SwapFinder {
 public:
  SwapFinder(const Problem& problem, const GrowingGraph& known, bool across_kinds)
      : problem_(problem),
        known_(known),
        edges_(known.graph()),
        earliest_(earliest_cycles(problem)),
        alike_(interchangeable_kinds(problem)),
        is_exit_(problem.size()),
        partner_(problem.size(), kNoNode) {
    if (!across_kinds) std::iota(alike_.begin(), alike_.end(), 0);
    for (const Exit& exit : problem.exits) is_exit_[exit.node] = 1;
  }

  [[nodiscard]] bool can_pair(Index early, Index late) const {
    const Node& a = problem_.nodes[early];
    const Node& b = problem_.nodes[late];
    return known_.distance(early, late) < 0 && alike_[a.kind] == alike_[b.kind] &&
           known_.rank(early) < known_.rank(late) && is_exit_[late] == 0 && !a.pinned &&
           !b.pinned && a.release <= b.release && earliest_[early] <= earliest_[late] &&
           partner_[early] == kNoNode && partner_[late] == kNoNode;
  }

  /// Empty if none was found.
  std::vector<Pair> grow(Pair seed, Budget& budget) {
    constexpr int kAttempts = 100;
    attempts_left_ = kAttempts;
    const bool found = try_with(seed, 0);
    budget.charge(20 * (kAttempts - attempts_left_));
    std::vector<Pair> pairs = found ? pairs_ : std::vector<Pair>{};
    while (!pairs_.empty()) unpair_last();
    return pairs;
  }

 private:
  enum class Role : std::uint8_t { kStays, kEarly, kLate };

  [[nodiscard]] Role role(Index node) const {
    if (partner_[node] == kNoNode) return Role::kStays;
    return known_.rank(node) < known_.rank(partner_[node]) ? Role::kEarly : Role::kLate;
  }

  [[nodiscard]] bool apart(Index from, Index to, Cycle latency) const {
    const Node& first = problem_.nodes[from];
    return known_.distance(from, to) >= latency ||
           (first.pinned && first.release + latency <= earliest_[to]);
  }

  /// An early node takes the minimum of its pair's cycles, and a late one the maximum.
  [[nodiscard]] bool survives(const Edge& edge) const {
    const auto [from, to, latency, most] = edge;
    const Index from_twin = partner_[from];
    const Index to_twin = partner_[to];
    const bool source_rises = role(from) == Role::kLate;
    const bool target_falls = role(to) == Role::kEarly;
    if (!source_rises && !target_falls) return true;
    const bool twins =
        from_twin != kNoNode && to_twin != kNoNode && apart(from_twin, to_twin, latency);
    if (!target_falls) return twins || apart(from_twin, to, latency);
    if (!source_rises) return twins || apart(from, to_twin, latency);
    return twins && apart(from_twin, to, latency) && apart(from, to_twin, latency);
  }

  [[nodiscard]] std::optional<Edge> edge_at_risk(const Pair& pair) const {
    for (const Index node : {pair.late, pair.early}) {
      for (const Arc& arc : edges_.successors(node)) {
        if (const Edge edge{node, arc.node, arc.latency}; !survives(edge)) return edge;
      }
      for (const Arc& arc : edges_.predecessors(node)) {
        if (const Edge edge{arc.node, node, arc.latency}; !survives(edge)) return edge;
      }
    }
    return std::nullopt;
  }

  void unpair_last() {
    partner_[pairs_.back().early] = partner_[pairs_.back().late] = kNoNode;
    pairs_.pop_back();
  }

  /// The edges at the first `checked` pairs survive, unless a later pair says otherwise.
  bool try_with(Pair pair, std::size_t checked) {
    if (attempts_left_ == 0 || !can_pair(pair.early, pair.late)) return false;
    --attempts_left_;
    partner_[pair.early] = pair.late;
    partner_[pair.late] = pair.early;
    pairs_.push_back(pair);
    std::optional<Edge> edge;
    while (checked < pairs_.size() && !(edge = edge_at_risk(pairs_[checked]))) ++checked;
    if (!edge || mend(*edge, checked)) return true;
    unpair_last();
    return false;
  }

  /// Pairs the edge's free end with the like end of an edge at the other end's twin.
  bool mend(const Edge& edge, std::size_t checked) {
    if (role(edge.to) == Role::kStays) {
      return std::ranges::any_of(edges_.successors(partner_[edge.from]), [&](const Arc& arc) {
        return arc.latency >= edge.latency && try_with({arc.node, edge.to}, checked);
      });
    }
    return role(edge.from) == Role::kStays &&
           std::ranges::any_of(edges_.predecessors(partner_[edge.to]), [&](const Arc& arc) {
             return arc.latency >= edge.latency && try_with({edge.from, arc.node}, checked);
           });
  }

  const Problem& problem_;
  const GrowingGraph& known_;
  Graph edges_;  // Those that a swap must keep: the problem's own.
  std::vector<Cycle> earliest_;
  std::vector<Index> alike_;
  std::vector<char> is_exit_;
  std::vector<Index> partner_;
  std::vector<Pair> pairs_;
  int attempts_left_ = 0;
};

/// The known schedule may break the new edges, but the swaps must turn it into one that keeps
/// them. Each swap is sound once those found before it change nothing, so the first that does is
/// made, until there is none.
void follow_swaps(std::span<const std::vector<Pair>> swaps, Problem& ordered) {
  Schedule& cycles = ordered.known_schedule;
  const Cost cost = ordered.cost(cycles);
  const auto reversed = [&](const Pair& pair) { return cycles[pair.early] > cycles[pair.late]; };
  const auto is_due = [&](const auto& pairs) { return std::ranges::any_of(pairs, reversed); };
  for (auto due = swaps.begin(); (due = std::ranges::find_if(swaps, is_due)) != swaps.end();) {
    for (const Pair& pair : *due) {
      if (reversed(pair)) std::swap(cycles[pair.early], cycles[pair.late]);
    }
  }
  Schedule raised = cycles;
  ordered.graph.raise_forwards(raised);
  if (raised != cycles || ordered.cost(cycles) > cost) report_cut_off(kDominance.name);
}

Problem with_dominance_edges(const Problem& problem, std::span<const Index> ranking, Budget& budget,
                             Swaps* for_proof = nullptr) {
  GrowingGraph known(problem, ranking);
  budget.charge(static_cast<std::uint64_t>(problem.graph.edge_count()) * problem.size() / 8);
  SwapFinder finder(problem, known, for_proof == nullptr);
  const bool audited = kChecked && !problem.known_schedule.empty();
  std::vector<std::vector<Pair>> swaps;
  constexpr int kRounds = 4;
  bool grew = true;
  for (int round = 0; grew && round < kRounds; ++round) {
    grew = false;
    for (Index place = count_of(ranking) - 1; place >= 0 && !budget.exhausted(); --place) {
      const Index early = ranking[place];
      budget.charge(known.refresh(early) + (ranking.size() - place) / 2);
      int failures = 0;
      for (const Index late : ranking.subspan(place + 1)) {
        if (!finder.can_pair(early, late)) continue;
        const std::vector<Pair> pairs = finder.grow({early, late}, budget);
        if (pairs.empty() && ++failures == kMostFailures) break;
        if (audited && !pairs.empty()) swaps.push_back(pairs);
        for (const auto [a, b] : pairs) {
          known.add(a, {b, first_clear_distance(problem, a, b, 0)});
          budget.charge(ranking.size() / 8);
          grew = true;
        }
        if (for_proof != nullptr && !pairs.empty()) for_proof->found.push_back(pairs);
      }
    }
  }
  Problem ordered = problem;
  ordered.graph = known.graph();
  if (audited) follow_swaps(swaps, ordered);
  return ordered;
}

bool is_small_enough(const Problem& problem) {
  return problem.size() <= kMostNodes &&
         std::int64_t{problem.size()} * problem.graph.edge_count() <= kMostNodesTimesEdges;
}

}  // namespace

Swaps find_swaps(const BoundedProblem& bounded, Budget& budget) {
  const Problem& problem = bounded.problem;
  if (!kDominance.applies_to(problem) || !is_small_enough(problem)) return {};
  Swaps swaps{by_urgency(bounded)};
  swaps.graph = with_dominance_edges(problem, swaps.ranking, budget, &swaps).graph;
  return swaps;
}

BoundedProblem with_dominance(const BoundedProblem& bounded, const Settings& settings,
                              Budget& budget) {
  const Problem& problem = bounded.problem;
  if (!settings.uses(kDominance, problem) || !is_small_enough(problem) || budget.exhausted()) {
    return bounded;
  }
  return {with_dominance_edges(problem, by_urgency(bounded), budget), settings, budget};
}

}  // namespace supersched
