// The thesis's method (sections 4.4 and 4.5): filter the features, rank them, search their subsets.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "learning/pair_set.hpp"

namespace supersched {

struct BeamOptions {
  int width = 30;
  int depth = 7;  ///< The most features in a tree, up to kMostTreeFeatures.
  std::function<void(double share)> on_progress{};
  /// If set, counts for each tree the blocks that it schedules non-optimally, and that decides
  /// among the most accurate trees. Accuracy on pairs says little about the last few blocks.
  std::function<std::vector<int>(std::span<const DecisionTree>)> count_misses{};
};

/// A feature that passed the filter.
struct RankedFeature {
  Index feature;
  double error;  ///< On the validation set, of the tree that has only this feature.
  double gain;
  double gain_ratio;
};

/// A set of features, and how its tree does.
struct BeamLevel {
  std::vector<Index> features;
  double error;  ///< On the validation set.
  Index nodes;
  int misses = 0;
};

struct LearnedTree {
  std::vector<RankedFeature> ranking;  ///< By the mean of their places under the three measures.
  std::vector<Index> correlated;       ///< Dropped as the double of an earlier feature.
  std::vector<Index> irrelevant;       ///< Dropped as no better than a guess, even in a pair.
  std::vector<BeamLevel> levels;       ///< The best with each number of features.
  Index chosen_level = 0;
  DecisionTree tree;  ///< Grown again on both sets, with that level's features.
};

/// Neither set is empty. Throws InputError if no feature is of any use.
LearnedTree learn_tree(const PairValues& training, const PairValues& validation,
                       const BeamOptions& options);

}  // namespace supersched
