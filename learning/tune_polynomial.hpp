// From blocks to the weights of a polynomial, by GENITOR.
#pragma once

#include "learning/genitor.hpp"
#include "workflows/output/table.hpp"
#include "workflows/training/training_set.hpp"

namespace supersched {

/// A string's cost is the mean cost of its schedules, in cycles. It needs no labels.
Evolution tune_polynomial(const TrainingSet& set, const GenitorOptions& options, int threads,
                          const TrainingProgress& on_progress);

/// The paper's table: each term's mean weight and standard deviation over the best 100 strings.
Table weights_table(const Evolution& evolution);

}  // namespace supersched
