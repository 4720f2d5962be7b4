// Tunes the weights of a polynomial to a training set, by GENITOR.
#pragma once

#include "learning/genitor.hpp"
#include "learning/training_set.hpp"

namespace supersched {

/// A polynomial's fitness is the mean cost of its schedules, in cycles, so no labels are needed.
Evolution tune_polynomial(const TrainingSet& set, const GenitorOptions& options, int threads,
                          const std::function<void(double share)>& on_progress);

}  // namespace supersched
