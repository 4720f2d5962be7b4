// The thesis's instances: an optimal choice against a non-optimal one from the same ready list.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "heuristics/learned/decision_tree.hpp"

namespace supersched {

/// For each pair in turn, Features::compare() of every feature, with the optimal choice first.
using PairValues = std::vector<float>;

/// A test for each feature. Those of a block or a ready list split these pairs into thirds.
std::vector<FeatureTest> tests_for(const PairValues& pairs);

/// The most features that one tree may use.
inline constexpr int kMostTreeFeatures = 9;

/// The instances that have the same outcomes on some features.
struct InstanceGroup {
  std::array<std::uint8_t, kMostTreeFeatures> outcomes{};
  double wins = 0;  ///< Those in which the first instruction is the optimal one.
  double losses = 0;
};

/// Each pair stands for two instances, one in each order.
class PairSet {
 public:
  PairSet(const PairValues& pairs, std::span<const FeatureTest> tests);

  [[nodiscard]] std::size_t size() const { return outcomes_.front().size(); }
  /// Whether two features always agree, or always disagree.
  [[nodiscard]] bool correlated(Index a, Index b) const;

  /// Each pair's outcomes on the features, as one number.
  using Keys = std::vector<std::uint16_t>;
  [[nodiscard]] Keys keys(std::span<const Index> features) const;
  /// The instances by their outcomes. `keys` are those of all the features but the last.
  [[nodiscard]] std::vector<InstanceGroup> tally(std::span<const Index> features,
                                                 const Keys& keys) const;
  [[nodiscard]] std::vector<InstanceGroup> tally(std::span<const Index> features) const {
    return tally(features, keys(features.first(features.size() - 1)));
  }

 private:
  std::vector<std::vector<std::uint8_t>> outcomes_;  // For each feature, of each pair.
};

}  // namespace supersched
