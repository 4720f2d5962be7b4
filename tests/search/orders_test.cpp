// The order search's parts, each held against every completion of small blocks.
#include "search/orders/pipeline_search.hpp"
#include "search/orders/prefix_table.hpp"
#include "tests/support/random_pipelines.hpp"
#include "tests/support/small_cases.hpp"

namespace supersched::testing {
namespace {

Cost least_total(const orders::Prefix& prefix, Picks picks) {  // NOLINT(misc-no-recursion)
  Cost least = prefix.finished() ? prefix.paid() : kInfiniteCost;
  for (const orders::Move move : prefix.moves()) {
    orders::Prefix next = prefix;
    next.play(move, picks);
    least = std::min(least, least_total(next, picks));
  }
  return least;
}

}  // namespace

TEST_CASE("the order search alone agrees with brute force") {
  for (unsigned seed = 0; seed < 600; ++seed) {
    const Case c = random_pipeline(seed, {.fewest = 2, .most = 6});
    INFO(c.block.name);
    const Problem problem = make_problem(c.block, c.machine);
    require_optimum(c, problem, solve_with(kOrderSearch, problem),
                    brute_force_pipeline_optimum(c.block, c.machine));
  }
}

TEST_CASE(
    "a prefix's exact cost, shifted to another with the same nodes to come, is a bound on it") {
  int exact = 0;
  int shifted = 0;
  for (unsigned seed = 0; seed < 300; ++seed) {
    const Case c = random_pipeline(seed, {.fewest = 5, .most = 7});
    INFO(c.block.name);
    Budget budget(kNoLimits);
    const RankedProblem ranked(BoundedProblem::as_given(make_problem(c.block, c.machine)), budget);
    const orders::Facts facts(ranked);
    const Picks picks = seed % 4 == 0 ? Picks::kInTurn : Picks::kNone;
    orders::PrefixTable table(facts, picks, 1 << 20);
    orders::PrefixBound bound(ranked);
    const std::vector<Word> all{bit_of(ranked.size()) - 1};
    std::mt19937 random(seed);
    std::uint64_t ticks = 0;
    for (int walk = 0; walk < 12; ++walk) {
      orders::Prefix prefix(facts, all);
      for (int step = 0; !prefix.finished(); ++step) {
        if (step >= 3) {
          const Cost open = least_total(prefix, picks) - prefix.paid();
          REQUIRE((bound.compute(prefix, ticks) <= open));
          // Entries that could not reach the cost asked for are passed over, so ask for several.
          const Cost known = std::max(table.find(prefix, bound, open, ticks),
                                      table.find(prefix, bound, open + 1, ticks));
          REQUIRE((known <= open));
          exact += known == open ? 1 : 0;
          shifted += 0 < known && known < open ? 1 : 0;
          table.add(prefix, open, ticks);
        }
        prefix.play(prefix.moves()[random() % prefix.moves().size()], picks);
      }
    }
  }
  CHECK(exact > 1000);
  CHECK(shifted > 20);
}

}  // namespace supersched::testing
