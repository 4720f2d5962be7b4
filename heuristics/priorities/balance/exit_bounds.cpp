#include "heuristics/priorities/balance/exit_bounds.hpp"

#include <algorithm>

#include "bounds/langevin_cerny.hpp"
#include "bounds/lower_bound.hpp"

namespace supersched {
namespace {

/// Only blocks of several hundred instructions use this up, and then get weaker bounds.
constexpr Limits kEachBoundPass{.seconds = kNoTimeLimit, .work = 50'000};
/// How far either exit of a pair is moved from its own bound, in search of the best trade-off.
constexpr int kTradeSteps = 8;

template <class Pass>
auto within_budget(const Problem& problem, Pass pass) {
  Budget budget(kEachBoundPass);
  return pass(problem, budget);
}

}  // namespace

ExitBounds::ExitBounds(const Problem& problem)
    : problem_(&problem),
      heads_(within_budget(problem, langevin_cerny_heads)),
      tails_(within_budget(problem, langevin_cerny_tails)),
      relaxation_(problem) {
  Budget budget(kEachBoundPass);
  raise_exits_to_rim_jain(problem, heads_, tails_, {}, budget);
}

Cycle ExitBounds::traded_cycle(Index k, Index other) {
  const auto [first, second] = std::minmax(k, other);
  const auto [trade, is_new] = trades_.try_emplace({first, second});
  if (is_new) trade->second = best_trade(first, second);
  return k == first ? trade->second.first : trade->second.second;
}

/// Starts with both exits at their own bounds. If that is too good to be true, bringing them
/// closer favours the second, and parting them favours the first.
ExitBounds::CyclePair ExitBounds::best_trade(Index first, Index second) {
  const Exit& a = problem_->exits[first];
  const Exit& b = problem_->exits[second];
  const CyclePair alone{heads_[a.node], heads_[b.node]};
  const Cycle closest = to_exit(second)[a.node];
  if (closest < 0) return alone;  // They lie on different paths of a tree.
  const auto cost = [&](const CyclePair& cycles) {
    return Cost{a.weight} * cycles.first + Cost{b.weight} * cycles.second;
  };
  const Cycle start = std::max(closest, alone.second - alone.first);
  const CyclePair at_start = cycles_at_distance(first, second, start);
  CyclePair best = at_start;
  for (const int direction : {-1, 1}) {
    CyclePair cycles = at_start;
    for (int step = 1; step <= kTradeSteps && start + direction * step >= closest; ++step) {
      if (direction < 0 ? cycles.second <= alone.second : cycles.first <= alone.first) break;
      cycles = cycles_at_distance(first, second, start + direction * step);
      if (cost(cycles) < cost(best)) best = cycles;
    }
  }
  return best;
}

ExitBounds::CyclePair ExitBounds::cycles_at_distance(Index first, Index second, Cycle distance) {
  for (Index i = 0; i < problem_->size(); ++i) {
    const Cycle tail = std::max(to_exit(second)[i], to_exit(first)[i] + distance);
    if (tail >= 0) relaxation_.add(i, heads_[i], tail);
  }
  const Cycle cycle = relaxation_.bound();
  return {cycle - distance, cycle};
}

}  // namespace supersched
