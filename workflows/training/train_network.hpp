// Trains the network of the `learned` heuristic, in rounds of rollouts and fitting. Each round
// after the first sees new variations of the blocks, so that it learns scheduling and not these
// programs.
#pragma once

#include "heuristics/learned/network/network.hpp"
#include "workflows/output/table.hpp"
#include "workflows/training/training_run.hpp"

namespace supersched {

struct TrainedNetwork {
  SharedNetwork network;
  Table rounds;
};

/// Throws InputError if no decision has both an optimal and a non-optimal option.
TrainedNetwork train_network(const TrainingSet& set, int rounds, const TrainingRun& run);

}  // namespace supersched
