// Whitley's GENITOR on a polynomial's 192 bits, as Beaty, Colcord and Sweany use it.
//
// A generation picks two parents by rank, crosses them at two points, keeps one child, mutates it,
// and lets it push the worst string out. The paper gives no rates: the bias towards the best
// parent is 1.5, as Whitley suggests, and mutation grows as the parents grow alike.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "heuristics/learned/polynomial.hpp"
#include "learning/training_set.hpp"

namespace supersched {

struct GenitorOptions {
  int population = 1000;  ///< It is at least 2.
  int generations = 2500;
  std::uint64_t seed = 1;
};

struct ScoredPolynomial {
  Polynomial polynomial;
  double cost;
};

struct Evolution {
  std::vector<ScoredPolynomial> population;  ///< It is the final one, by rising cost.
  double best_at_start = 0;
};

Evolution evolve(const GenitorOptions& options,
                 const std::function<double(const Polynomial&)>& cost_of);

/// Evolves polynomials with the mean cost of their schedules as fitness, so no labels are needed.
Evolution tune_polynomial(const TrainingSet& set, const GenitorOptions& options, int threads,
                          const std::function<void(double share)>& on_progress);

}  // namespace supersched
