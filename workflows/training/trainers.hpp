// Learns heuristics from labelled blocks.
#pragma once

#include <string>
#include <vector>

#include "heuristics/learned/learned_heuristics.hpp"
#include "learning/learn_tree.hpp"
#include "workflows/output/table.hpp"
#include "workflows/training/training_run.hpp"

namespace supersched {

struct TreeTraining {
  /// If this is empty, groups are chosen that hold about a quarter of the blocks.
  std::vector<std::string> validation_groups{};
  /// A block's pairs are sampled, so that a few large blocks do not outweigh the rest.
  int pairs_per_block = 32;
  BeamOptions beam{};
};

struct Trained {
  LearnedModel model;
  std::vector<Table> tables;  ///< They show how it was found.
};

/// Trains a decision tree by the method of Russell's thesis. Throws InputError if the training or
/// the validation set has no pair of an optimal and a non-optimal choice.
Trained train_tree(const TrainingSet& set, const TreeTraining& options, const TrainingRun& run);

/// Trains the networks of the `learned` heuristic, in rounds of rollouts and fitting. Each round
/// after the second sees new variations of the blocks, so that they learn scheduling and not these
/// programs. Throws InputError if no decision has both an optimal and a non-optimal option.
Trained train_network(const TrainingSet& set, int rounds, const TrainingRun& run);

}  // namespace supersched
