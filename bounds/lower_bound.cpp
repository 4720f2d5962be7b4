#include "bounds/lower_bound.hpp"

#include <algorithm>

#include "bounds/edge_lengthening.hpp"
#include "bounds/langevin_cerny.hpp"
#include "bounds/rim_jain.hpp"

namespace supersched {
namespace {

/// Even a limit of zero gets this much, so that ordinary blocks never stop to read the clock.
constexpr std::uint64_t kTicksAlwaysGranted = 1 << 16;

}  // namespace

void raise_exits_to_rim_jain(const Problem& problem, std::span<Cycle> heads, const Tails& tails,
                             std::span<const Cycle> schedule, Budget& budget) {
  if (!kRimJain.applies_to(problem)) return;
  RimJain relaxation(problem);
  for (Index k = 0; k < count_of(problem.exits); ++k) {
    const auto [exit, weight] = problem.exits[k];
    const std::span<const Cycle> to_exit = tails.to_exit(k);
    if (k > 0) {
      const Index previous = problem.exits[k - 1].node;
      heads[exit] = std::max(heads[exit], heads[previous] + to_exit[previous]);
    }
    if (weight == 0 || (!schedule.empty() && heads[exit] == schedule[exit])) continue;
    heads[exit] = relaxation.bound(exit, heads, to_exit);
    budget.charge(relaxation.take_ticks());
    if (budget.ticks() > kTicksAlwaysGranted && budget.exhausted()) return;
  }
}

Cost lower_bound(const Problem& problem, const Limits& each_pass) {
  const Problem lengthened = with_lengthened_edges(problem);
  Budget forwards(each_pass);
  Budget backwards(each_pass);
  Budget exits(each_pass);
  std::vector<Cycle> heads = langevin_cerny_heads(lengthened, forwards);
  raise_exits_to_rim_jain(lengthened, heads, langevin_cerny_tails(lengthened, backwards), {},
                          exits);
  return problem.cost(heads);
}

}  // namespace supersched
