// The cycle search's parts, each held against every completion of small blocks.
#include "bounds/dominance.hpp"
#include "search/cycles/cycle_search.hpp"
#include "search/cycles/depth_first.hpp"
#include "tests/support/small_cases.hpp"

namespace supersched::testing {
namespace {

using cycles::Frontier;
using cycles::Reason;

struct Ranked {
  explicit Ranked(unsigned seed)
      : Ranked(seed % 2 == 0 ? random_unrolled_case(seed, {5, 7}) : random_case(seed, {5, 7})) {}
  explicit Ranked(Case made)
      : c(std::move(made)),
        bounded(BoundedProblem::as_given(make_problem(c.block, c.machine))),
        ranked(bounded, budget) {}

  Case c;
  Budget budget{kNoLimits};
  BoundedProblem bounded;
  RankedProblem ranked;
};

/// Calls `visit(after, move)` for each set of nodes from `first` on that can issue now.
template <class Visit>
// NOLINTNEXTLINE(misc-no-recursion)
void for_each_move(const Frontier& frontier, cycles::Room room, std::vector<Index> move,
                   Index first, const Visit& visit) {
  for (Index node = first_from(frontier.ready(), first); node != kNoNode;
       node = first_from(frontier.ready(), node + 1)) {
    if (!room.fits(node)) continue;
    Frontier more = frontier;
    cycles::Room less = room;
    more.issue(node);
    less.take(node);
    move.push_back(node);
    for_each_move(more, less, move, node + 1, visit);
    move.pop_back();
  }
  // To wait when nothing is in flight changes nothing.
  if (move.empty() && frontier.delayed().empty() && frontier.holds().empty()) return;
  Frontier after = frontier;
  if (!after.finished()) after.advance(false);
  visit(after, move);
}

/// The least cost of a completion, by trying every move of every cycle.
Cost least_total(const Frontier& frontier,
                 Cost known = kInfiniteCost) {  // NOLINT(misc-no-recursion)
  if (frontier.finished() || frontier.paid() >= known) return std::min(known, frontier.paid());
  for_each_move(
      frontier, frontier.room(), {}, 0,
      [&](const Frontier& after, std::span<const Index>) { known = least_total(after, known); });
  return known;
}

/// The unfinished frontiers along a few random walks, from the point where `most` nodes remain.
std::vector<Frontier> late_frontiers(const Ranked& block, unsigned seed, int most = 4) {
  std::mt19937 random(seed);
  std::vector<Frontier> frontiers;
  for (int walk = 0; walk < 4; ++walk) {
    for (Frontier frontier(block.ranked, block.bounded.problem); !frontier.finished();) {
      if (std::popcount(frontier.remaining()[0]) <= most) frontiers.push_back(frontier);
      std::vector<Frontier> next;
      for_each_move(frontier, frontier.room(), {}, 0,
                    [&](const Frontier& after, std::span<const Index>) { next.push_back(after); });
      frontier = next[random() % next.size()];
    }
  }
  return frontiers;
}

/// The strongest reason that the bound on remaining work gives.
Reason bound_reason(const RankedProblem& ranked, const Frontier& frontier) {
  cycles::ExplainedBounds bounds(ranked, {});
  std::uint64_t ticks = 0;
  const Cost cost = bounds.compute(frontier, ticks);
  Reason reason;
  REQUIRE(bounds.refutes(frontier, cost, reason, ticks));
  return reason;
}

}  // namespace

TEST_CASE("the cycle search alone agrees with brute force") {
  for (unsigned seed = 0; seed < 1000; ++seed) {
    const Ranked block(seed);
    INFO(describe(block.c));
    const Problem& problem = block.bounded.problem;
    require_optimum(block.c, problem, solve_with(kCycleSearch, problem),
                    brute_force_optimum(block.c.block, block.c.machine));
  }
}

TEST_CASE("packing between serializing instructions raises some bounds, and none too far") {
  int raised = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Ranked block(random_carry_case(seed, {7, 8}));
    INFO(describe(block.c));
    cycles::ExplainedBounds bounds(block.ranked, {});
    std::uint64_t ticks = 0;
    Reason reason;
    for (const Frontier& frontier : late_frontiers(block, seed, 6)) {
      if (!bounds.refutes(frontier, bounds.compute(frontier, ticks) + 1, reason, ticks)) continue;
      ++raised;
      const Cost least = least_total(frontier) - frontier.paid();
      REQUIRE_FALSE(bounds.refutes(frontier, least + 1, reason, ticks));
    }
  }
  CHECK(raised > 30);
}

TEST_CASE("superiority and packing shorten some searches, and change no optimum") {
  for (const std::string technique : {"superiority", "gap-packing"}) {
    int shortened = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
      const CaseShape shape{10, 15};
      const Case c =
          seed % 3 == 0 ? random_unrolled_case(seed, shape) : random_carry_case(seed, shape);
      INFO(technique, describe(c));
      Budget budget(kNoLimits);
      const BoundedProblem plain = BoundedProblem::as_given(make_problem(c.block, c.machine));
      const Problem problem =
          seed % 2 == 0 ? plain.problem : with_dominance(plain, {}, budget).problem;
      const BoundedProblem bounded = BoundedProblem::as_given(problem);
      const Settings without{.switched_off = {&technique, 1}};
      const Cost optimum = solve_with(kCycleSearch, problem).cost;
      const auto nodes_to_refute = [&](const Settings& settings) {
        const auto prover = kCycleSearch.make(bounded, settings, budget);
        REQUIRE(prover->find_below(optimum, Slice(budget)).schedule.empty());
        return prover->nodes();
      };
      shortened += nodes_to_refute({}) < nodes_to_refute(without) ? 1 : 0;
    }
    CHECK(shortened > 20);
  }
}

TEST_CASE("a nogood is found again, and holds of every other frontier that it is found for") {
  int shared = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    const Ranked block(seed);
    INFO(describe(block.c));
    cycles::NogoodTable table(block.ranked, 1 << 20);
    std::uint64_t ticks = 0;
    for (const Frontier& frontier : late_frontiers(block, seed)) {
      const Cost open = least_total(frontier) - frontier.paid();
      Reason found;
      REQUIRE_FALSE(table.find(frontier, open + 1, found, ticks));
      shared += table.find(frontier, open, found, ticks) ? 1 : 0;
      const Reason own = bound_reason(block.ranked, frontier);
      table.add(frontier, own, ticks);
      REQUIRE(table.find(frontier, own.cost, found, ticks));
    }
  }
  CHECK(shared > 300);
}

TEST_CASE("a reason that is traced back refutes every move that has none of its remedies") {
  int refuted = 0;
  for (unsigned seed = 0; seed < 40; ++seed) {
    const Ranked block(seed);
    INFO(describe(block.c));
    cycles::ConflictAnalysis analysis(block.ranked);
    for (const Frontier& before : late_frontiers(block, seed)) {
      std::vector<std::pair<std::vector<Index>, Cost>> moves;
      for_each_move(before, before.room(), {}, 0,
                    [&](const Frontier& after, const std::vector<Index>& move) {
                      moves.emplace_back(move, least_total(after));
                    });
      for_each_move(before, before.room(), {}, 0,
                    [&](const Frontier& after, const std::vector<Index>& failed) {
                      if (after.finished()) return;
                      Reason reason = bound_reason(block.ranked, after);
                      cycles::Remedies remedies;
                      std::uint64_t ticks = 0;
                      analysis.trace_back(before, failed, after, reason, remedies, ticks);
                      for (const auto& [move, total] : moves) {
                        const auto issues = [&, &nodes = move](Index node) {
                          return std::ranges::count(nodes, node) > 0;
                        };
                        if (std::ranges::any_of(remedies.issue, issues) ||
                            !std::ranges::all_of(remedies.drop, issues))
                          continue;
                        REQUIRE((total >= before.paid() + reason.cost));
                        refuted += move == failed ? 0 : 1;
                      }
                    });
    }
  }
  CHECK(refuted > 300);
}

}  // namespace supersched::testing
