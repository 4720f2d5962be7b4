// The stages before search, which settle nine blocks in ten.
#pragma once

#include "supersched/bounds/critical_path.hpp"
#include "supersched/cp/incumbent.hpp"
#include "supersched/cp/settings.hpp"

namespace supersched {

/// Stage 1: a DHASY list schedule against a Rim-Jain bound for each exit.
void settle_quickly(const Problem& problem, Solution& known, Budget& budget);

/// A problem with the same schedules and lengthened edges, and what Langevin-Cerny proves of it.
struct Refined {
  Refined(const Problem& original, const Settings& settings, Budget& budget);

  Problem problem;
  std::vector<Cycle> heads;
  Tails tails;
};

/// Stage 2: the bound and the list schedules that come of those heads and tails.
void settle_refined(const Refined& refined, Incumbent& incumbent);

}  // namespace supersched
