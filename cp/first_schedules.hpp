// The stages before search, which settle most blocks.
#pragma once

#include "bounds/critical_path.hpp"
#include "cp/incumbent.hpp"
#include "cp/settings.hpp"

namespace supersched {

/// A problem with the same schedules and lengthened edges, and bounds on its nodes' cycles.
struct Refined {
  /// With the heads and tails of latencies alone.
  Refined(const Problem& original, const Settings& settings);
  /// With those of Langevin-Cerny.
  Refined(const Problem& original, const Settings& settings, Budget& budget);

  /// Each of these goes from latencies alone to Langevin-Cerny.
  void raise_heads(const Settings& settings, Budget& budget);
  void raise_tails(const Settings& settings, Budget& budget);

  Problem problem;
  std::vector<Cycle> heads;
  Tails tails;
};

/// A Rim-Jain bound for each exit and, unless that settles it, a DHASY list schedule. No other
/// thread may be at work on the incumbent.
void settle_by_list(const Problem& problem, std::span<Cycle> heads, const Tails& tails,
                    Incumbent& incumbent, Budget& budget);

/// Stage 1, from latencies alone. Without pins there is a schedule afterwards, whatever the budget.
void settle_quickly(const Problem& problem, Incumbent& incumbent, Budget& budget);

}  // namespace supersched
