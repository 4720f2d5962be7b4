// From blocks to the network of the `learned` heuristic.
//
// It learns in rounds, each on the states that the network so far reaches, mistakes included (the
// DAgger method of Ross, Gordon and Bagnell). Each round after the first sees new variations of
// the blocks, so that it learns scheduling and not these programs.
#pragma once

#include <memory>

#include "heuristics/learned/network/network.hpp"
#include "workflows/output/table.hpp"
#include "workflows/training/training_set.hpp"

namespace supersched {

struct TrainedNetwork {
  std::shared_ptr<const Network> network;
  Table rounds;
};

/// Throws InputError if no decision has both an optimal and a non-optimal option.
TrainedNetwork train_network(const TrainingSet& set, int rounds, const TrainingRun& run);

}  // namespace supersched
