// The source anneals arbitrary permutations, as sweany_beaty.cpp does. Here we visit only orders
// that follow the edges, which lose no optimum: a move takes one instruction earlier along with
// what it waits for, or later along with what waits for it.
#include "heuristics/annealing.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "bounds/lower_bound.hpp"
#include "heuristics/catalog.hpp"
#include "heuristics/dhasy_priority.hpp"
#include "heuristics/metropolis.hpp"
#include "heuristics/placer.hpp"
#include "heuristics/priorities/priorities.hpp"
#include "models/pipeline_order.hpp"
#include "models/side_constraints.hpp"

namespace supersched {
namespace {

/// A round cools from this share of the whole weight to this share of the lightest exit's.
constexpr double kTemperatureShare = 0.1;
/// The first round has this many moves for each node, and each later one twice the last one's.
constexpr std::int64_t kFirstMovesPerNode = 4;
/// The search ends after a fruitless round of this many moves for each pair of nodes.
constexpr std::int64_t kEnoughMovesPerPair = 50;
/// Each of the lower bound's passes gets this part of the limits, and at most so many steps.
constexpr int kBoundPassShare = 20;
constexpr std::uint64_t kBoundPassSteps = 100'000;

constexpr Index kTicksToCheckANode = 15;

/// The least positive weight over the whole. It is kept small, so that a lone exit cools too.
double lightest_share(const Problem& problem) {
  double share = 0.02;
  for (const Exit& exit : problem.exits) {
    if (exit.weight > 0) share = std::min(share, problem.in_cycles(exit.weight));
  }
  return share;
}

/// The known bound as a cost. It was rounded to a double, and the last factor makes up for that.
Cost known_cost(const Problem& problem, const HeuristicOptions& options) {
  long double weight = 0;
  for (const Exit& exit : problem.exits) weight += exit.weight;
  return static_cast<Cost>(weight * options.known_bound * (1 + 0x1p-52L));
}

class Annealer {
 public:
  Annealer(const Problem& problem, Schedule start, std::uint64_t seed, Budget& budget)
      : problem_(&problem),
        budget_(&budget),
        ticks_per_move_(problem.horizon() + problem.graph.edge_count() +
                        (problem.has_side_constraints() ? kTicksToCheckANode * problem.size() : 0)),
        random_(seed),
        placer_(problem),
        best_(std::move(start)),
        best_cost_(problem.cost(best_)),
        dragged_(problem.size()) {}

  Schedule one_round(std::uint64_t ticks, Cost bound) && {
    cool(static_cast<std::int64_t>(1 + ticks / ticks_per_move_), bound);
    return std::move(best_);
  }

  Schedule run(Cost bound) && {
    const std::int64_t size = problem_->size();
    for (std::int64_t moves = kFirstMovesPerNode * size; !done(bound); moves *= 2) {
      const Cost before = best_cost_;
      cool(moves, bound);
      if (best_cost_ == before && moves >= kEnoughMovesPerPair * size * size) break;
    }
    return std::move(best_);
  }

 private:
  bool done(Cost bound) { return best_cost_ <= bound || budget_->exhausted(); }

  /// One round, from the best schedule so far.
  void cool(std::int64_t moves, Cost bound) {
    order_ = order_of_best();
    cycles_ = best_;
    cost_ = best_cost_;
    double temperature = kTemperatureShare / problem_->in_cycles(1);
    const double cooling = std::pow(lightest_share(*problem_), 1 / static_cast<double>(moves));
    for (std::int64_t move = 0; move < moves && !done(bound); ++move, temperature *= cooling) {
      const Cost cost = place_from(propose());
      if (!accepts_rise(static_cast<double>(cost - cost_), temperature, random_)) continue;
      if (!keeps_side_constraints(*problem_, placer_.cycles())) continue;
      order_.swap(trial_);
      cycles_ = placer_.cycles();
      cost_ = cost;
      if (cost < best_cost_) {
        best_ = cycles_;
        best_cost_ = cost;
      }
    }
  }

  [[nodiscard]] std::vector<Index> order_of_best() const {
    std::vector<Index> order(problem_->graph.order().begin(), problem_->graph.order().end());
    std::ranges::stable_sort(order, {}, [&](Index i) { return best_[i]; });
    if (!problem_->pipeline) return order;
    // The order within a cycle matters there. The artificial exit, if any, stays last.
    if (const auto issued = pipeline_order(*problem_, best_)) {
      std::ranges::copy(*issued, order.begin());
    }
    return order;
  }

  /// Makes `trial_` a neighbour of `order_`, and returns the first position that may differ.
  Index propose() {
    const Index size = problem_->size();
    const auto from = static_cast<Index>(random_() % size);
    const auto distance = static_cast<Index>(std::pow(size, open_fraction(random_)));
    trial_ = order_;
    if (random_() % 2 == 0) {
      const Index end = std::min(from + distance + 1, size);
      drag(trial_.begin() + from, trial_.begin() + end, &Graph::successors);
      return from;
    }
    const Index to = std::max(from - distance, 0);
    drag(trial_.rend() - from - 1, trial_.rend() - to, &Graph::predecessors);
    return to;
  }

  /// Moves the range's first node to its end, with all in the range that it reaches by `arcs`.
  template <class Iterator>
  void drag(const Iterator& begin, const Iterator& end,
            std::span<const Arc> (Graph::*arcs)(Index) const) {
    dragged_[*begin] = ++move_;
    carried_.clear();
    Iterator kept = begin;
    for (Iterator at = begin; at != end; ++at) {
      if (dragged_[*at] != move_) {
        *kept++ = *at;
        continue;
      }
      carried_.push_back(*at);
      for (const Arc& arc : (problem_->graph.*arcs)(*at)) dragged_[arc.node] = move_;
    }
    std::ranges::copy(carried_, kept);
  }

  /// The cost of `trial_`, whose nodes before `first` keep their cycles.
  Cost place_from(Index first) {
    budget_->charge(ticks_per_move_);
    placer_.clear(Deadline(budget_));
    for (Index p = 0; p < problem_->size(); ++p) {
      const Index node = trial_[p];
      if (!(p < first && placer_.put(node, cycles_[node])) && !placer_.place(node))
        return kInfiniteCost;
    }
    return problem_->cost(placer_.cycles());
  }

  const Problem* problem_;
  Budget* budget_;
  std::uint64_t ticks_per_move_;
  std::mt19937_64 random_;
  Placer placer_;
  Schedule best_;
  Cost best_cost_;

  std::vector<Index> order_;
  Schedule cycles_;
  Cost cost_ = 0;

  std::vector<Index> trial_;
  std::vector<Index> carried_;
  std::vector<std::uint64_t> dragged_;  // The last move that took each node along.
  std::uint64_t move_ = 0;
};

}  // namespace

Cost cost_to_stop_at(const Problem& problem, const HeuristicOptions& options) {
  const Limits each_pass{.seconds = options.limits.seconds / kBoundPassShare,
                         .work = std::min(options.limits.work / kBoundPassShare, kBoundPassSteps)};
  return std::max(known_cost(problem, options), lower_bound(problem, each_pass));
}

Schedule anneal_from(const Problem& problem, Schedule start, Cost bound, std::uint64_t seed,
                     Slice slice) {
  return Annealer(problem, std::move(start), seed, slice.budget()).one_round(slice.left(), bound);
}

std::optional<Schedule> anneal(const Problem& problem, const HeuristicOptions& options) {
  Budget budget(options.limits);
  std::optional<Schedule> start =
      dhasy_schedule(problem, earliest_cycles(problem), Tails(problem, Deadline(&budget)), budget);
  if (!start && !budget.out_of_time()) start = run_heuristic({.chooser = dhasy_chooser}, problem);
  if (!start || budget.out_of_time() || problem.cost(*start) <= known_cost(problem, options))
    return start;
  const Cost bound = cost_to_stop_at(problem, options);
  if (problem.cost(*start) <= bound) return start;
  if (!budget.exhausted()) {
    std::optional<Schedule> other =
        run_chooser(problem, builtin_heuristic("learned").chooser(problem), Deadline(&budget));
    if (other && problem.cost(*other) < problem.cost(*start)) start = std::move(other);
  }
  return Annealer(problem, std::move(*start), options.seed, budget).run(bound);
}

}  // namespace supersched
