// From blocks to a decision tree, by the method of Russell's thesis.
#pragma once

#include <string>
#include <vector>

#include "learning/learn_tree.hpp"
#include "workflows/output/table.hpp"
#include "workflows/training/training_set.hpp"

namespace supersched {

struct TreeTraining {
  /// If empty, the groups that come nearest to a quarter of the blocks. With only one group, every
  /// fourth block.
  std::vector<std::string> validation_groups{};
  /// A random sample of a block's pairs, so that a few large blocks do not outweigh the rest.
  int pairs_per_block = 32;
  BeamOptions beam{};
};

struct TrainedTree {
  LearnedTree learned;
  std::string validation;  ///< What the validation set was.
  std::size_t training_pairs = 0;
  std::size_t validation_pairs = 0;

  /// The best features, and the best tree of each size.
  [[nodiscard]] std::vector<Table> tables() const;
};

/// Throws InputError if either set has no pair of an optimal and a non-optimal choice.
TrainedTree train_tree(const TrainingSet& set, const TreeTraining& options, const TrainingRun& run);

}  // namespace supersched
