// Quinlan's C4.5 for two classes and tests with three outcomes.
#pragma once

#include <span>

#include "learning/pair_set.hpp"

namespace supersched {

/// What a test tells about the class, in bits.
struct Gain {
  double information = 0;
  double ratio = 0;  ///< This is the information divided by the entropy of the outcomes.
};

/// `place` indexes the groups' outcomes. There is no gain unless two branches get two instances.
Gain gain_of(std::span<const InstanceGroup> groups, Index place);

/// Splits on the best gain ratio among tests of at least average gain. Then replaces each subtree
/// by a leaf unless that raises its pessimistic error, at C4.5's confidence of 25%.
/// `tests` are those whose outcomes the groups hold.
DecisionTree grow_tree(std::span<InstanceGroup> groups, std::span<const FeatureTest> tests);

/// Gives the share of the instances that the tree gets wrong.
double error_rate(const DecisionTree& tree, std::span<const InstanceGroup> groups,
                  std::span<const FeatureTest> tests);

}  // namespace supersched
