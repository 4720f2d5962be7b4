// The thesis's instances: an optimal choice against a non-optimal one from the same ready list.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "heuristics/learned/decision_tree.hpp"
#include "learning/draw.hpp"
#include "solver/labels/labels.hpp"

namespace supersched {

/// Each pair in turn has Features::compare() of every feature, with the optimal choice first.
using PairValues = std::vector<float>;

/// Takes a uniform sample of up to `wanted` pairs of competing instructions from a walk's steps.
PairValues sample_pairs(const Problem& problem, std::span<const Step> steps, std::size_t wanted,
                        Draw draw);

/// Makes a test for each feature. Those of a block or a ready list split these pairs into thirds.
std::vector<FeatureTest> tests_for(const PairValues& pairs);

/// With more features in a tree, a pair's outcomes would not fit in a key of 16 bits.
inline constexpr int kMostTreeFeatures = 9;

/// The instances that have the same outcomes on some features.
struct InstanceGroup {
  std::array<std::uint8_t, kMostTreeFeatures> outcomes{};
  double wins = 0;  ///< In this many, the first instruction is the optimal one.
  double losses = 0;
};

/// Each pair stands for two instances, one in each order.
class PairSet {
 public:
  PairSet(const PairValues& pairs, std::span<const FeatureTest> tests);

  [[nodiscard]] std::size_t size() const { return outcomes_.front().size(); }
  /// Two features are correlated if they always agree, or always disagree.
  [[nodiscard]] bool correlated(Index a, Index b) const;

  /// A pair's key has its outcomes on the features as digits in base three.
  using Keys = std::vector<std::uint16_t>;
  [[nodiscard]] Keys keys(std::span<const Index> features) const;
  /// Groups the instances by their outcomes. `keys` are those of all the features but the last.
  [[nodiscard]] std::vector<InstanceGroup> tally(std::span<const Index> features,
                                                 const Keys& keys) const;
  [[nodiscard]] std::vector<InstanceGroup> tally(std::span<const Index> features) const {
    return tally(features, keys(features.first(features.size() - 1)));
  }

 private:
  std::vector<std::vector<std::uint8_t>> outcomes_;  // Indexed by feature, then by pair.
};

}  // namespace supersched
