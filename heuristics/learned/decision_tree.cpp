#include "heuristics/learned/decision_tree.hpp"

#include <algorithm>

namespace supersched {
namespace {

DecisionTree compare_by(std::string_view feature, DecisionTree less, DecisionTree equal,
                        DecisionTree greater) {
  return {.test = {feature_named(feature)},
          .branches = {std::move(less), std::move(equal), std::move(greater)}};
}

}  // namespace

Index DecisionTree::node_count() const {
  Index count = 1;
  for (const DecisionTree& branch : branches) count += branch.node_count();
  return count;
}

std::vector<Index> DecisionTree::features() const {
  std::vector<Index> found;
  if (!is_leaf()) found.push_back(test.feature);
  for (const DecisionTree& branch : branches) {
    for (const Index feature : branch.features()) {
      if (std::ranges::count(found, feature) == 0) found.push_back(feature);
    }
  }
  return found;
}

Chooser tree_chooser(SharedTree tree, std::shared_ptr<Features> features) {
  return [tree = std::move(tree), features = std::move(features), sorted = std::vector<Index>()](
             const ListState& state, std::span<const Index> candidates) mutable {
    sorted.assign(candidates.begin(), candidates.end());
    std::ranges::sort(sorted);
    features->look_at(state);
    Index best = sorted.front();
    for (const Index rival : std::span(sorted).subspan(1)) {
      const bool wins = tree->decide([&](const FeatureTest& test) {
        return test.outcome(static_cast<float>(features->compare(test.feature, rival, best)));
      });
      if (wins) best = rival;
    }
    return best;
  };
}

DecisionTree russell_basic_block_tree() {
  const DecisionTree yes{true};
  const DecisionTree no{false};
  return compare_by("max_distance", no,
                    compare_by("descendants", compare_by("latency", no, no, yes),
                               compare_by("successor_latencies", no, no, yes),
                               compare_by("latency", no, yes, yes)),
                    yes);
}

// The algorithm once prints pl_source, which we read as its pl_root.
DecisionTree russell_superblock_tree() {
  const DecisionTree yes{true};
  const DecisionTree no{false};
  constexpr std::string_view kDepth = "path_length_from_root";
  constexpr std::string_view kHelp = "helped_cost";
  return compare_by(
      "max_distance_yield", no,
      compare_by("descendants", compare_by(kDepth, no, compare_by(kHelp, no, no, yes), yes),
                 compare_by(kHelp, compare_by(kDepth, no, yes, yes), no, yes),
                 compare_by(kHelp, no, yes, compare_by(kDepth, no, no, yes))),
      yes);
}

}  // namespace supersched
