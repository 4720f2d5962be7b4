// G* (Chekuri et al.) cuts the block into parts, and retires one after another. A part is an exit
// with those of its predecessors that are left, and the exit of lowest rank goes first. The papers
// differ in how they rank:
//
// - Chase et al. schedule the whole block once, by the critical-path heuristic. An exit's rank is
//   its cycle there, divided by the weight of it and the exits before it.
// - Russell (section 3.1.2) schedules each exit's subgraph alone, and divides its length by the
//   weight of the exits in it. He removes the best subgraph, and ranks what remains afresh.
//
// Russell's text takes the highest rank, and his algorithm 3.4 then prefers the part removed last.
// The highest rank is the least deserving exit, so we take the lowest, and prefer the part removed
// first. That gives his example's schedule too. Within a part we follow his algorithm: by the
// cycles of that part's own critical-path schedule.
#include <algorithm>

#include "heuristics/priorities/first_exits.hpp"
#include "heuristics/priorities/priorities.hpp"
#include "models/problem_builder.hpp"

namespace supersched {
namespace {

/// Russell's ranking takes cubic time at worst. Once it has scheduled this many nodes in all, which
/// takes thousands of instructions and hundreds of exits, it ranks by lower bounds alone.
constexpr std::int64_t kMostNodesToRank = 250'000;

/// Cycles for each unit of weight. Of equal ranks the first exit's is lower.
struct Rank {
  Cycle cycles;
  Cost weight;
  Index exit;

  friend bool operator<(const Rank& a, const Rank& b) {
    return std::pair(a.cycles * b.weight, a.exit) < std::pair(b.cycles * a.weight, b.exit);
  }
};

/// The block as it is cut into parts. A node is left while the first exit that waits for it is.
class Parts {
 public:
  explicit Parts(const Problem& problem)
      : problem_(&problem), first_(first_exits(problem)), cycles_(problem.size()) {}

  [[nodiscard]] bool all_retired() const { return next_exit_ == count_of(problem_->exits); }
  [[nodiscard]] std::int64_t nodes_scheduled() const { return nodes_scheduled_; }
  /// The node's cycle in the last schedule that it was in.
  [[nodiscard]] Cycle cycle_of(Index node) const { return cycles_[node]; }

  /// Schedules what is left up to an exit by the critical-path heuristic, as if it were all there
  /// is, and gives the last cycle.
  Cycle schedule_alone(Index exit) {
    ProblemBuilder builder(*problem_, kRulesThatGStarIgnores);
    std::vector<Index> members;
    for (Index i = 0; i < problem_->size(); ++i) {
      if (first_[i] >= next_exit_ && first_[i] <= exit) members.push_back(i);
    }
    last_scheduled_ = exit;
    if (members.empty()) return 1;
    nodes_scheduled_ += std::ssize(members);
    for (const Index i : members) builder.copy(i).release = 1;
    builder.copy_edges();
    Problem part = builder.finish({});
    part.from = 1;
    part.exits = {{part.graph.order().back(), 1}};
    const Schedule alone = run_chooser(part, critical_path_chooser(part)).value();
    for (const Index i : members) cycles_[i] = alone[builder.copy_of(i)];
    return std::ranges::max(alone);
  }

  /// For each exit that is left, a rank that its subgraph's is not under: the subgraph needs the
  /// cycles of its longest path, and those in which each resource can issue all of it.
  [[nodiscard]] std::vector<Rank> least_ranks() const {
    const Index resources = problem_->resource_count();
    std::vector<Cycle> longest(problem_->exits.size());
    std::vector<int> wanted(problem_->exits.size() * resources);
    std::vector<Cycle> heads(problem_->size(), -kNever);
    for (const Index i : problem_->graph.order()) {
      if (first_[i] < next_exit_) continue;
      heads[i] = problem_->graph.earliest_after(i, heads, 1);
      longest[first_[i]] = std::max(longest[first_[i]], heads[i]);
      for (const Reservation& use : problem_->reservations_of(i)) {
        if (use.offset == 0) wanted[first_[i] * resources + use.resource] += use.amount;
      }
    }
    std::vector<Rank> ranks;
    std::vector<int> wanted_so_far(resources);
    for (Rank rank{1, 0, next_exit_}; rank.exit < count_of(problem_->exits); ++rank.exit) {
      rank.weight += problem_->exits[rank.exit].weight;
      rank.cycles = std::max(rank.cycles, longest[rank.exit]);
      for (Index r = 0; r < resources; ++r) {
        wanted_so_far[r] += wanted[rank.exit * resources + r];
        rank.cycles = std::max(rank.cycles, 1 + (wanted_so_far[r] - 1) / problem_->capacity[r]);
      }
      ranks.push_back(rank);
    }
    return ranks;
  }

  /// Makes what is left up to an exit the next part.
  void retire(Index exit) {
    if (last_scheduled_ != exit) schedule_alone(exit);
    last_scheduled_ = kNoNode;
    retired_.push_back(exit);
    next_exit_ = exit + 1;
  }

  [[nodiscard]] Chooser chooser() && {
    std::vector<Index> part_of = std::move(first_);
    for (Index& part : part_of) part = *std::ranges::lower_bound(retired_, part);
    return choose_greatest(
        [part_of = std::move(part_of), cycles = std::move(cycles_)](const ListState&, Index node) {
          return std::pair(-part_of[node], -cycles[node]);
        });
  }

 private:
  const Problem* problem_;
  std::vector<Index> first_;
  Schedule cycles_;
  std::vector<Index> retired_;
  Index next_exit_ = 0;
  Index last_scheduled_ = kNoNode;  // `cycles_` holds this exit's subgraph, as it now is.
  std::int64_t nodes_scheduled_ = 0;
};

/// The exit whose own subgraph has the lowest rank. Only those that may have it are scheduled.
Index exit_of_lowest_rank(Parts& parts) {
  std::vector<Rank> candidates = parts.least_ranks();
  std::ranges::sort(candidates, std::less{});
  std::optional<Rank> lowest;
  for (Rank rank : candidates) {
    if (lowest && (*lowest < rank || parts.nodes_scheduled() > kMostNodesToRank)) break;
    rank.cycles = parts.schedule_alone(rank.exit);
    lowest = std::min(lowest.value_or(rank), rank);
  }
  return lowest.value_or(candidates.front()).exit;
}

}  // namespace

Chooser g_star_chooser(const Problem& problem) {
  Parts parts(problem);
  parts.schedule_alone(count_of(problem.exits) - 1);
  // An exit that has one of lower rank after it goes with that one.
  std::vector<Rank> rising;
  for (Rank rank{0, 0, 0}; rank.exit < count_of(problem.exits); ++rank.exit) {
    rank.cycles = parts.cycle_of(problem.exits[rank.exit].node);
    rank.weight += problem.exits[rank.exit].weight;
    while (!rising.empty() && rank < rising.back()) rising.pop_back();
    rising.push_back(rank);
  }
  for (const Rank& rank : rising) parts.retire(rank.exit);
  return std::move(parts).chooser();
}

Chooser russell_g_star_chooser(const Problem& problem) {
  Parts parts(problem);
  while (!parts.all_retired()) parts.retire(exit_of_lowest_rank(parts));
  return std::move(parts).chooser();
}

}  // namespace supersched
