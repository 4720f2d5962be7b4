// The thesis's heuristics: a tree that says whether one instruction should go before another.
#pragma once

#include <memory>
#include <vector>

#include "heuristics/heuristic.hpp"
#include "heuristics/learned/features/features.hpp"

namespace supersched {

inline constexpr int kOutcomes = 3;

/// Sorts Features::compare() for a pair into below `low`, above `high`, and between. For a feature
/// of an instruction both are 0, which gives less, equal and greater.
struct FeatureTest {
  Index feature = 0;
  float low = 0;
  float high = 0;

  [[nodiscard]] int outcome(float value) const {
    return static_cast<int>(value >= low) + static_cast<int>(value > high);
  }
  friend bool operator==(const FeatureTest&, const FeatureTest&) = default;
};

/// A leaf, or a test with a branch for each outcome.
struct DecisionTree {
  bool first_wins = false;  ///< This is a leaf's answer.
  FeatureTest test{};
  std::vector<DecisionTree> branches{};

  [[nodiscard]] bool is_leaf() const { return branches.empty(); }
  [[nodiscard]] Index node_count() const;
  /// Lists the features that it tests, each once, from the root down.
  [[nodiscard]] std::vector<Index> features() const;
  friend bool operator==(const DecisionTree&, const DecisionTree&) = default;

  /// `outcome_of(test)` gives the branch to take.
  template <class OutcomeOf>
  [[nodiscard]] bool decide(OutcomeOf outcome_of) const {
    const DecisionTree* node = this;
    while (!node->is_leaf()) node = &node->branches[outcome_of(node->test)];
    return node->first_wins;
  }
};

using SharedTree = std::shared_ptr<const DecisionTree>;

/// Scans the candidates in source order, and each that wins against the best so far replaces it.
/// Trees may share the features of a problem, which are then worked out once.
Chooser tree_chooser(SharedTree tree, std::shared_ptr<Features> features);

/// These are algorithms 4.1 and 5.1 of the thesis.
DecisionTree russell_basic_block_tree();
DecisionTree russell_superblock_tree();

}  // namespace supersched
