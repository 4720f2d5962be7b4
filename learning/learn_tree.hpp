// The thesis's method (sections 4.4 and 4.5): filter the features, rank them, search their subsets.
// Trees are grown on the training pairs, and errors are measured on the validation pairs.
#pragma once

#include <functional>
#include <vector>

#include "learning/pair_set.hpp"

namespace supersched {

struct BeamOptions {
  int width = 30;
  int depth = 7;  ///< No tree has more features. It is at most kMostTreeFeatures.
  std::function<void(double share)> on_progress = [](double /*share*/) {};
  /// Counts the blocks that each tree schedules non-optimally, which decides among the most
  /// accurate trees: accuracy on pairs says little about the last few blocks.
  std::function<std::vector<int>(std::span<const SharedTree>)> count_misses = [](auto trees) {
    return std::vector<int>(trees.size());
  };
};

/// A feature that passed the filter, with the error of a tree that has no other.
struct RankedFeature {
  Index feature;
  double error;
  double gain;
  double gain_ratio;
};

/// A set of features, and how its tree does.
struct FeatureSubset {
  std::vector<Index> features;
  double error;
  Index nodes;
  int misses = 0;
};

struct LearnedTree {
  std::vector<RankedFeature> ranking;  ///< The order is by mean place under the three measures.
  std::vector<Index> correlated;       ///< These were dropped for repeating an earlier feature.
  std::vector<Index> irrelevant;       ///< These were no better than a guess, even in a pair.
  std::vector<FeatureSubset> levels;   ///< Each is the best subset of its size.
  Index chosen_level = 0;
  DecisionTree tree;  ///< It has that level's features, and was grown again on both sets.
};

/// Neither set is empty. Throws InputError if no feature is of any use.
LearnedTree learn_tree(const PairValues& training, const PairValues& validation,
                       const BeamOptions& options);

}  // namespace supersched
