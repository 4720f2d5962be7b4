#include "certifier/find_proof.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include <fmt/format.h>

#include "bounds/dominance.hpp"
#include "bounds/edge_lengthening.hpp"
#include "bounds/langevin_cerny.hpp"
#include "bounds/lower_bound.hpp"
#include "certifier/proof_builder.hpp"
#include "cp/model_search.hpp"
#include "models/checked.hpp"

namespace supersched {
namespace certifier {
namespace {

/// The rest of the time is for building the proof and checking it.
constexpr double kShareOfTimeToSearch = 0.8;

constexpr std::uint64_t kBriefTicksPerNode = 7000;

/// The log's size is looked at after each turn.
constexpr std::uint64_t kTicksPerTurn = 1 << 20;

/// A bound that is not closed is sought by bisection, and each try gets half of what is left.
constexpr int kMostFailedTries = 4;

BoundedProblem with_heads_only(const Problem& problem) {
  const std::array off{std::string(kLengthening.name)};
  return {problem, {.switched_off = off}};
}

/// The horizon adds up each node's longest edge. The model must not assume a nearer one than the
/// checker, so these edges are put back, though others imply them.
Graph with_longest_edges(const Graph& reduced, const Graph& whole) {
  std::vector<Edge> edges;
  for (Index i = 0; i < whole.size(); ++i) {
    Cycle longest = 0;
    for (const auto [next, latency] : reduced.successors(i)) {
      edges.push_back({i, next, latency});
      longest = std::max(longest, latency);
    }
    for (const auto [next, latency] : whole.successors(i)) {
      if (latency > longest) edges.push_back({i, next, longest = latency});
    }
  }
  return {whole.size(), edges};
}

class ProofFinder {
 public:
  ProofFinder(const Problem& problem, const Solution& known, const SolveOptions& options,
              Stopwatch since)
      : problem_(problem),
        known_(known),
        options_(options),
        since_(since),
        budget_({kShareOfTimeToSearch * options.limits.seconds, options.limits.work,
                 options.limits.cancel},
                since),
        bounded_(with_heads_only(problem)),
        claimed_heads_(bounded_.heads),
        order_(problem.graph.order().begin(), problem.graph.order().end()),
        milestones_{{0, bounded_.lower_bound()}} {
    if (reached() < known.cost) bounded_.tails = Tails(problem, Deadline(&budget_));
  }

  std::optional<Proof> find() && {
    if (reached() < known_.cost) raise_exits();
    for (const auto stage :
         {&ProofFinder::lengthen, &ProofFinder::raise_heads, &ProofFinder::raise_tails}) {
      if (reached() < known_.cost && !budget_.exhausted()) (this->*stage)();
    }
    for (const auto stage :
         {&ProofFinder::search_briefly, &ProofFinder::swap_alike, &ProofFinder::search}) {
      if (reached() < known_.lower_bound && !budget_.exhausted()) (this->*stage)();
    }

    Budget to_build(options_.limits, since_);
    for (auto it = milestones_.rbegin(); it != milestones_.rend(); ++it) {
      if (known_.proved() && it->bound < known_.cost) break;
      auto proof =
          build_proof(problem_, std::span(claims_).first(it->claims), order_, it->bound, to_build);
      if (proof) return proof;
    }
    return std::nullopt;
  }

 private:
  /// So many of the claims show this bound.
  struct Milestone {
    std::size_t claims;
    Cost bound;
  };

  [[nodiscard]] Cost reached() const { return milestones_.back().bound; }

  /// Every stage of bounds ends with this.
  void raise_exits() {
    claim_heads();
    raise_exits_to_rim_jain(bounded_.problem, bounded_.heads, bounded_.tails, known_.schedule,
                            budget_);
    claim_heads();
    if (bounded_.lower_bound() > reached())
      milestones_.push_back({claims_.size(), bounded_.lower_bound()});
  }

  void follow_new_edges() {
    bounded_.problem.graph.raise_forwards(bounded_.heads);
    bounded_.tails = Tails(bounded_.problem, Deadline(&budget_));
    raise_exits();
  }

  Cycle lengthened(const Edge& edge) {
    const Cycle clear = first_clear_distance(problem_, edge.from, edge.to, edge.latency);
    if (clear > edge.latency) claims_.push_back({Edge{edge.from, edge.to, clear}});
    return clear;
  }

  void lengthen() {
    const std::size_t before = claims_.size();
    bounded_.problem.graph.set_latencies([&](const Edge& edge) { return lengthened(edge); });
    if (claims_.size() > before) follow_new_edges();
  }

  void raise_heads() {
    raise_to_langevin_cerny(bounded_.problem, bounded_.heads, budget_);
    raise_exits();
  }

  /// Claims each tail that does not follow from the node's successors', from the exit backwards.
  void raise_tails() {
    raise_to_langevin_cerny(bounded_.problem, bounded_.tails, budget_);
    const Graph& graph = bounded_.problem.graph;
    for (Index k = 0; k < count_of(problem_.exits); ++k) {
      const std::span<const Cycle> tails = bounded_.tails.to_exit(k);
      for (auto i = graph.order().rbegin(); i != graph.order().rend(); ++i) {
        const auto implies = [&](const Arc& arc) {
          return tails[arc.node] + arc.latency >= tails[*i];
        };
        if (tails[*i] > 0 && std::ranges::none_of(graph.successors(*i), implies))
          claims_.push_back({Edge{*i, problem_.exits[k].node, tails[*i]}});
      }
    }
    raise_exits();
  }

  /// Claims each head that has risen and does not follow from the node's predecessors'.
  void claim_heads() {
    const Graph& graph = bounded_.problem.graph;
    for (const Index i : graph.order()) {
      const Cycle head = bounded_.heads[i];
      if (head > graph.earliest_after(i, bounded_.heads, claimed_heads_[i]))
        claims_.push_back({.nogood = {cp::at_most(i, head - 1)}});
      claimed_heads_[i] = head;
    }
  }

  void swap_alike() {
    Swaps swaps = find_swaps(bounded_, budget_);
    if (swaps.found.empty()) return;
    for (const auto& pairs : swaps.found) {
      Claim& claim = claims_.emplace_back();
      for (const auto [early, late] : pairs) claim.swap.push_back({early, late});
      for (const auto [early, late] : pairs) lengthened({early, late, 0});
    }
    order_ = std::move(swaps.ranking);
    bounded_.problem.graph = with_longest_edges(swaps.graph, bounded_.problem.graph);
    follow_new_edges();
    if (!budget_.exhausted()) raise_heads();
    if (!budget_.exhausted()) raise_tails();
  }

  /// Nearly every search is over before any swaps would be found.
  void search_briefly() {
    search_within(Slice(budget_).first(kBriefTicksPerNode * problem_.size()));
  }

  void search() { known_.proved() ? search_within(Slice(budget_)) : search_for_bound(); }

  void search_within(Slice slice) {
    if (std::optional<cp::SearchLog> log = refute_below(known_.lower_bound, slice))
      claim_log(std::move(*log), known_.lower_bound);
  }

  /// A try learns nothing for a higher bound, so only the best one's log is kept.
  void search_for_bound() {
    Weight step = 0;  // Every cost is a multiple of it.
    for (const Exit& exit : problem_.exits) step = std::gcd(step, exit.weight);
    step = std::max<Weight>(step, 1);
    std::optional<cp::SearchLog> best;
    Cost shown = reached();
    Cost hoped = known_.lower_bound;
    Cost target = hoped;
    for (int failed = 0; shown < hoped && failed < kMostFailedTries && !budget_.exhausted();) {
      const Limits& all = budget_.limits();
      Budget half({(all.seconds - budget_.seconds()) / 2, (all.work - budget_.steps()) / 2 + 1,
                   all.cancel});
      if (std::optional<cp::SearchLog> log = refute_below(target, Slice(half))) {
        best = std::move(log);
        shown = target;
      } else {
        hoped = target - step;
        ++failed;
      }
      budget_.charge(half.ticks());
      target = std::min(hoped, shown + ((hoped - shown) / step / 2 + 1) * step);
    }
    if (best) claim_log(std::move(*best), shown);
  }

  std::optional<cp::SearchLog> refute_below(Cost cost, Slice slice) {
    cp::SearchLog log;
    const std::unique_ptr<Prover> search = cp::make_logged_search(bounded_, log);
    bool refuted = false;
    while (!refuted && !slice.over() && log.bytes() < options_.memory_bytes) {
      const Finding finding = search->find_below(cost, slice.first(kTicksPerTurn));
      if (!finding.schedule.empty())
        throw InternalError("the search for a proof found a schedule below the solver's bound");
      refuted = finding.bound >= cost;
    }
    if (options_.log) {
      options_.log(
          fmt::format("proof: {} after {} nodes", refuted ? "found" : "given up", search->nodes()));
    }
    return refuted ? std::optional(std::move(log)) : std::nullopt;
  }

  void claim_log(cp::SearchLog log, Cost bound) {
    const Index first = count_of(claims_);
    for (auto& [nogood, hints] : std::move(log).take_entries()) {
      for (cp::Hint& hint : hints) hint.entry += hint.entry == cp::Hint::kNoEntry ? 0 : first;
      claims_.push_back({.nogood = std::move(nogood), .hints = std::move(hints)});
    }
    milestones_.push_back({claims_.size(), bound});
  }

  const Problem& problem_;
  const Solution& known_;
  const SolveOptions& options_;
  Stopwatch since_;
  Budget budget_;
  BoundedProblem bounded_;
  std::vector<Cycle> claimed_heads_;
  std::vector<Index> order_;
  std::vector<Claim> claims_;
  std::vector<Milestone> milestones_;
};

}  // namespace
}  // namespace certifier

std::optional<Proof> find_proof(const Problem& problem, const Solution& known,
                                const SolveOptions& options, Stopwatch since) {
  return certifier::ProofFinder(problem, known, options, since).find();
}

}  // namespace supersched
