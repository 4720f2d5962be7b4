#include "learning/learn_tree.hpp"

#include <algorithm>
#include <set>

#include "learning/c45.hpp"
#include "models/input_error.hpp"

namespace supersched {
namespace {

/// The thesis calls a feature nearly random from this error on.
constexpr double kNearlyRandom = 0.495;
/// A nearly random feature is kept if it removes this share of some partner's errors.
constexpr double kSlightImprovement = 0.01;
/// Each further node must remove this share of the errors. The thesis weighs size against
/// accuracy by eye; on its table 4.3 this makes the same choice.
constexpr double kPricePerNode = 0.002;
/// This many of each level's most accurate trees have their schedules tried.
constexpr Index kFinalistsPerLevel = 12;

class TreeLearner {
 public:
  TreeLearner(const PairValues& training, const PairValues& validation)
      : tests_(tests_for(training)), training_(training, tests_), validation_(validation, tests_) {}

  void filter(LearnedTree& result) const {
    const KeyedSubset empty = keyed({});
    std::vector<RankedFeature> strong;
    std::vector<RankedFeature> weak;
    for (Index f = 0; f < count_of(tests_); ++f) {
      const auto same = [&](const RankedFeature& kept) {
        return training_.correlated(kept.feature, f);
      };
      if (std::ranges::any_of(strong, same) || std::ranges::any_of(weak, same)) {
        result.correlated.push_back(f);
        continue;
      }
      const FeatureSubset alone = extend(empty, f);
      const Gain gain = gain_of(training_.tally(alone.features), 0);
      (alone.error < kNearlyRandom ? strong : weak)
          .push_back({f, alone.error, gain.information, gain.ratio});
    }
    result.ranking = strong;
    for (const RankedFeature& feature : weak) {
      if (helps_another(feature, strong)) {
        result.ranking.push_back(feature);
      } else {
        result.irrelevant.push_back(feature.feature);
      }
    }
  }

  [[nodiscard]] std::vector<FeatureSubset> search(std::span<const RankedFeature> usable,
                                                  const BeamOptions& options) const {
    const int depth = std::min(options.depth, count_of(usable));
    std::vector<FeatureSubset> finalists;
    std::vector<FeatureSubset> beam(1);
    for (int level = 0; level < depth; ++level) {
      std::vector<FeatureSubset> wider;
      std::set<std::set<Index>> tried;
      for (Index b = 0; b < count_of(beam); ++b) {
        options.on_progress((level + 1.0 * b / count_of(beam)) / depth);
        const KeyedSubset base = keyed(beam[b].features);
        for (const RankedFeature& next : usable) {
          std::set<Index> subset(base.features.begin(), base.features.end());
          if (subset.insert(next.feature).second && tried.insert(subset).second) {
            wider.push_back(extend(base, next.feature));
          }
        }
      }
      std::ranges::stable_sort(wider, {},
                               [](const FeatureSubset& l) { return std::pair(l.error, l.nodes); });
      wider.resize(std::min(count_of(wider), options.width));
      beam = std::move(wider);
      const Index kept = std::min(count_of(beam), kFinalistsPerLevel);
      finalists.insert(finalists.end(), beam.begin(), beam.begin() + kept);
    }
    return finalists;
  }

  [[nodiscard]] DecisionTree grow_on_both(std::span<const Index> features) const {
    std::vector<InstanceGroup> groups = training_.tally(features);
    std::ranges::copy(validation_.tally(features), std::back_inserter(groups));
    return grow_tree(groups, tests_of(features));
  }

 private:
  /// The pairs' keys are kept with a subset, so that each extension of it costs one pass.
  struct KeyedSubset {
    std::vector<Index> features;
    PairSet::Keys training;
    PairSet::Keys validation;
  };

  [[nodiscard]] KeyedSubset keyed(const std::vector<Index>& features) const {
    return {features, training_.keys(features), validation_.keys(features)};
  }

  [[nodiscard]] std::vector<FeatureTest> tests_of(std::span<const Index> features) const {
    std::vector<FeatureTest> tests;
    for (const Index f : features) tests.push_back(tests_[f]);
    return tests;
  }

  [[nodiscard]] FeatureSubset extend(const KeyedSubset& base, Index feature) const {
    std::vector<Index> features = base.features;
    features.push_back(feature);
    const std::vector<FeatureTest> tests = tests_of(features);
    std::vector<InstanceGroup> groups = training_.tally(features, base.training);
    const DecisionTree tree = grow_tree(groups, tests);
    const double error = error_rate(tree, validation_.tally(features, base.validation), tests);
    return {std::move(features), error, tree.node_count()};
  }

  /// A weak feature helps a strong one if the two gain more together than apart.
  [[nodiscard]] bool helps_another(const RankedFeature& weak,
                                   std::span<const RankedFeature> strong) const {
    const KeyedSubset base = keyed({weak.feature});
    const double own_gain = std::max(0.0, 0.5 - weak.error);
    return std::ranges::any_of(strong, [&](const RankedFeature& other) {
      return extend(base, other.feature).error <
             (other.error - own_gain) * (1 - kSlightImprovement);
    });
  }

  std::vector<FeatureTest> tests_;
  PairSet training_;
  PairSet validation_;
};

std::pair<double, double> priced(const FeatureSubset& level) {
  const double price = 1 + kPricePerNode * level.nodes;
  return {level.misses * price, level.error * price};
}

void sort_by_mean_place(std::vector<RankedFeature>& features) {
  const std::vector<RankedFeature> all = features;
  std::ranges::stable_sort(features, {}, [&](const RankedFeature& f) {
    int ahead = 0;
    for (const RankedFeature& other : all) {
      ahead += static_cast<int>(other.error < f.error) + static_cast<int>(other.gain > f.gain) +
               static_cast<int>(other.gain_ratio > f.gain_ratio);
    }
    return ahead;
  });
}

}  // namespace

LearnedTree learn_tree(const PairValues& training, const PairValues& validation,
                       const BeamOptions& options) {
  const TreeLearner learner(training, validation);
  LearnedTree result;
  learner.filter(result);
  if (result.ranking.empty()) {
    throw InputError(
        "no feature tells these blocks' optimal choices from the others: give more blocks");
  }
  sort_by_mean_place(result.ranking);
  std::vector<FeatureSubset> finalists = learner.search(result.ranking, options);
  std::vector<SharedTree> trees;
  for (const FeatureSubset& finalist : finalists) {
    trees.push_back(std::make_shared<DecisionTree>(learner.grow_on_both(finalist.features)));
  }
  const std::vector<int> misses = options.count_misses(trees);
  for (std::size_t t = 0; t < trees.size(); ++t) finalists[t].misses = misses[t];
  for (const FeatureSubset& finalist : finalists) {
    if (finalist.features.size() > result.levels.size()) result.levels.push_back(finalist);
    result.levels.back() = std::ranges::min(result.levels.back(), finalist, {}, priced);
  }
  const auto chosen = std::ranges::min_element(result.levels, {}, priced);
  result.chosen_level = static_cast<Index>(chosen - result.levels.begin());
  result.tree = learner.grow_on_both(chosen->features);
  return result;
}

}  // namespace supersched
