// Trains a decision tree on labelled blocks, by the method of Russell's thesis.
#pragma once

#include <string>
#include <vector>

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

struct TrainedTree {
  DecisionTree tree;
  std::vector<Table> tables;  ///< They show the best features, and the best tree of each size.
};

/// Throws InputError if either set has no pair of an optimal and a non-optimal choice.
TrainedTree train_tree(const TrainingSet& set, const TreeTraining& options, const TrainingRun& run);

}  // namespace supersched
